#include "options.h"

#include <getopt.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Adds two vectors, in C, on the bare OpenCL API.\n\n"
    "  --device=NAME          an index, gpu, cpu, or part of a name; otherwise the best\n"
    "  --list-devices         list the devices, best first\n"
    "  --size=N               the number of elements\n"
    "  --quick                a tiny problem, for tests and simulators\n"
    "  --seed=N               where the random data starts (default 1)\n"
    "  --repeat=N             how many measurements the time is the median of (default 9)\n"
    "  --csv                  print the time as CSV, and the rest of the report on stderr\n"
    "  --help                 print this text\n";

void fail(enum ExitStatus status, const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  fflush(stdout);
  fputs("error: ", stderr);
  vfprintf(stderr, pattern, arguments);
  va_end(arguments);
  fputs("\n", stderr);
  puts("FAILED");
  exit(status);
}

void finish(enum ExitStatus status) {
  if (fflush(stdout) != 0 || ferror(stdout)) fail(STATUS_BAD_OPTION, "cannot write the standard output");
  exit(status);
}

static size_t whole_number(const char* name, double least, double most) {
  char* end;
  const double value = strtod(optarg, &end);
  if (end == optarg || *end || !(value >= least && value <= most) || value != (double)(size_t)value) {
    fail(STATUS_BAD_OPTION, "--%s=%s: expected a whole number from %.0f to %.0f", name, optarg, least, most);
  }
  return (size_t)value;
}

Options parse_options(int argc, char** argv) {
  static const struct option known[] = {{"device", required_argument, NULL, 'd'},
                                        {"list-devices", no_argument, NULL, 'l'},
                                        {"size", required_argument, NULL, 'n'},
                                        {"quick", no_argument, NULL, 'q'},
                                        {"seed", required_argument, NULL, 's'},
                                        {"repeat", required_argument, NULL, 'r'},
                                        {"csv", no_argument, NULL, 'c'},
                                        {"help", no_argument, NULL, 'h'},
                                        {"qatest", no_argument, NULL, 0},
                                        {"noprompt", no_argument, NULL, 0},
                                        {NULL, 0, NULL, 0}};

  Options options = {.device = getenv("CLKIT_DEVICE"), .seed = 1, .repeat = 9};
  for (int code; (code = getopt_long(argc, argv, "", known, NULL)) != -1;) {
    switch (code) {
      case 'd': options.device = optarg; break;
      case 'l': options.list_devices = true; break;
      case 'n': options.size = whole_number("size", 1, (double)(SIZE_MAX / 16)); break;
      case 'q': options.quick = true; break;
      case 's': options.seed = whole_number("seed", 0, UINT_MAX); break;
      case 'r': options.repeat = whole_number("repeat", 1, 1e6); break;
      case 'c': options.csv = true; break;
      case 'h': fputs(help, stdout); finish(STATUS_PASSED);
      case 0: break;
      default: fail(STATUS_BAD_OPTION, "--help lists the options");
    }
  }
  if (optind < argc) fail(STATUS_BAD_OPTION, "\"%s\" is not an option; --help lists them", argv[optind]);
  return options;
}
