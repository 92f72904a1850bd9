#pragma once

#include <stdbool.h>
#include <stddef.h>

enum ExitStatus {
  STATUS_PASSED = 0,
  STATUS_WRONG_RESULT = 1,
  STATUS_BAD_OPTION = 2,
  STATUS_DEVICE_ERROR = 3
};

typedef struct {
  const char* device;  // NULL for the best
  size_t size;         // 0 for one that suits the device
  unsigned seed, repeat;
  bool quick, csv, list_devices;
} Options;

Options parse_options(int argc, char** argv);

// Exits with this status, unless something that was printed has been lost.
_Noreturn void finish(enum ExitStatus status);

// Prints the message and FAILED, and exits.
_Noreturn void fail(enum ExitStatus status, const char* pattern, ...) __attribute__((format(printf, 2, 3)));
