#pragma once

#include <vector>

/// A subcommand of clkit. Its source file defines one of these, and so puts it on the list.
struct Command {
  /// Gets the arguments from the subcommand's name on, and returns the exit status.
  using Main = int (*)(int argc, char** argv);

  Command(const char* word, const char* line, Main function) : name(word), summary(line), main(function) {
    all().push_back(this);
  }

  static std::vector<const Command*>& all() {
    static std::vector<const Command*> commands;
    return commands;
  }

  const char* name;
  const char* summary;
  Main main;
};
