#include "command.hpp"

#include <clkit/version.h>
#include <clkit/base/files.hpp>
#include <clkit/clkit.hpp>

#include <cstdio>

namespace {

void print_usage(std::FILE* stream) {
  std::fputs("Usage: clkit COMMAND [options]\n\n", stream);
  for (const Command* command : Command::all())
    std::fprintf(stream, "  %-10s %s\n", command->name, command->summary);
  std::fputs("\nclkit COMMAND --help describes one. clkit --version prints the version.\n", stream);
}

int fail_with(const std::exception& failure, int status) {
  std::fflush(stdout);
  std::fprintf(stderr, "error: %s\n", failure.what());
  return status;
}

int run(int argc, char** argv) {
  if (argc < 2) {
    print_usage(stderr);
    return 2;
  }
  const std::string word = argv[1];
  for (const Command* command : Command::all()) {
    if (word == command->name) return command->main(argc - 1, argv + 1);
  }
  if (word == "--version") {
    std::puts("clkit " CLKIT_VERSION);
  } else if (word == "--help" || word == "help") {
    print_usage(stdout);
  } else {
    throw clkit::InputError(clkit::concat("\"", word, "\" is not a command; clkit --help lists them"));
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) try {
  const int status = run(argc, argv);
  clkit::require_printed(stdout);
  return status;
} catch (const clkit::InputError& failure) {
  return fail_with(failure, 2);
} catch (const std::exception& failure) {
  return fail_with(failure, 3);
}
