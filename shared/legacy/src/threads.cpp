#include <multithreading.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

CUTThread cutStartThread(CUT_THREADROUTINE routine, void* data) {
  pthread_t thread;
  if (const int error = pthread_create(&thread, nullptr, routine, data)) {
    // The interface has no way to tell the caller, who would wait for a thread that does not exist.
    std::fprintf(stderr, "error: cannot start a thread: %s\n", std::strerror(error));
    std::exit(EXIT_FAILURE);
  }
  return thread;
}

void cutEndThread(CUTThread thread) { pthread_join(thread, nullptr); }

void cutDestroyThread(CUTThread thread) { pthread_cancel(thread); }

void cutWaitForThreads(const CUTThread* threads, int count) {
  for (int i = 0; i < count; ++i) cutEndThread(threads[i]);
}
