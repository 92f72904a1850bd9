// The first and last lines that programs of NVIDIA's OpenCL SDK 4.2 print. It needs no library.
#ifndef SHR_QATEST_H
#define SHR_QATEST_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#ifndef STRCASECMP
#define STRCASECMP strcasecmp
#endif
#ifndef STRNCASECMP
#define STRNCASECMP strncasecmp
#endif

enum eQAstatus { QA_FAILED = 0, QA_PASSED = 1, QA_WAIVED = 2 };

#define shrQAStart(argc, argv) __shrQAStart(argc, argv)
#define shrQAFinish(argc, argv, status) __shrQAFinish(argc, argv, status)
#define shrQAFinish2(qa, argc, argv, status) __shrQAFinish2(qa, argc, argv, status)

/// Where the last component of a path starts.
inline int findExeNameStart(const char* path) {
  int start = static_cast<int>(strlen(path));
  while (start > 0 && path[start - 1] != '/' && path[start - 1] != '\\') --start;
  return start;
}

/// Options count in any case, after any number of dashes.
inline bool __shrQAHasOption(int argc, const char* const* argv, const char* name) {
  for (int i = 1; i < argc; ++i) {
    if (strcasecmp(argv[i] + strspn(argv[i], "-"), name) == 0) return true;
  }
  return false;
}

/// "&&&& STATE program arguments" for test scripts, or "[program] text" for people.
inline void __shrQAPrint(bool qa, int argc, const char* const* argv, const char* state, const char* text) {
  const char* program = argc > 0 ? argv[0] + findExeNameStart(argv[0]) : "";
  if (qa) {
    printf("&&&& %s %s", state, program);
    for (int i = 1; i < argc; ++i) printf(" %s", argv[i]);
  } else {
    printf("[%s] %s", program, text);
  }
  printf("\n");
}

inline void __shrQAPrintResult(bool qa, int argc, const char* const* argv, int status) {
  const char* state = status == QA_PASSED ? "PASSED" : status == QA_WAIVED ? "WAIVED" : "FAILED";
  __shrQAPrint(qa, argc, argv, state, "test results...");
  if (!qa) printf("%s\n", state);
}

/// Counts down. It takes its time only on a terminal, where someone may be reading.
inline void __ExitInTime(int seconds) {
  printf("> exiting in %d seconds: ", seconds);
  for (int left = seconds; left > 0; --left) {
    printf("%d...", left);
    fflush(stdout);
    if (isatty(STDOUT_FILENO)) sleep(1);
  }
  printf("done!\n");
}

inline void __shrQAPause(bool may_ask, int argc, const char* const* argv) {
  if (__shrQAHasOption(argc, argv, "noprompt") || __shrQAHasOption(argc, argv, "help")) {
    // No pause.
  } else if (may_ask && __shrQAHasOption(argc, argv, "prompt")) {
    printf("Press <Enter> to exit...\n");
    fflush(stdout);
    getchar();
  } else {
    __ExitInTime(3);
  }
  fflush(stdout);
}

inline int __shrQAStart(int argc, const char* const* argv) {
  __shrQAPrint(__shrQAHasOption(argc, argv, "qatest"), argc, argv, "RUNNING", "starting...");
  printf("\n");
  fflush(stdout);
  return argc > 0 ? findExeNameStart(argv[0]) : 0;
}

inline void __shrQAFinish(int argc, const char* const* argv, int status) {
  __shrQAPrintResult(__shrQAHasOption(argc, argv, "qatest"), argc, argv, status);
  printf("\n");
  __shrQAPause(true, argc, argv);
}

inline void __shrQAFinish2(bool qa, int argc, const char* const* argv, int status) {
  __shrQAPrintResult(qa, argc, argv, status);
  __shrQAPause(false, argc, argv);
}

inline void shrQAFinishExit(int argc, const char* const* argv, int status) {
  __shrQAFinish(argc, argv, status);
  exit(status == QA_PASSED || status == QA_WAIVED ? EXIT_SUCCESS : EXIT_FAILURE);
}

inline void shrQAFinishExit2(bool qa, int argc, const char* const* argv, int status) {
  __shrQAFinish2(qa, argc, argv, status);
  exit(status == QA_PASSED || status == QA_WAIVED ? EXIT_SUCCESS : EXIT_FAILURE);
}

#endif
