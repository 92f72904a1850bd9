#include "support.hpp"

#include <clkit/base/progress.hpp>

double shrDeltaT(int id) {
  static double last_calls[3];
  if (id < 0 || id > 2) return -9999.0;
  const double time = clkit::now();
  return time - std::exchange(last_calls[id], time);
}

size_t shrRoundUp(int group, int total) {
  const int64_t rest = total % group;
  return total + (rest > 0 ? group - rest : 0);
}

void shrFillArray(float* values, int count) {
  constexpr float scale = 1.0f / static_cast<float>(RAND_MAX);
  for (int i = 0; i < count; ++i) values[i] = scale * rand();
}

void shrPrintArray(float* values, int count) {
  for (int i = 0; i < count; ++i) shrLog("%d: %.3f\n", i, values[i]);
}

void shrFree(void* memory) { free(memory); }

int ConvertSMVer2Cores(int major, int minor) {
  switch (major) {
    case 1: return 8;
    case 2: return minor == 0 ? 32 : 48;
    case 3: return 192;
    case 7: return 64;
    case 6:
    case 8: return minor == 0 ? 64 : 128;
    case 5:
    case 9:
    case 10:
    case 12: return 128;
    default:
      printf("The number of cores of compute capability %d.%d is not known.\n", major, minor);
      return -1;
  }
}
