// Programs start from an argument list, never a shell. Each runs under a supervisor, a second copy
// of this program, which ends it and all that it started once the server lets go or dies.
#pragma once

#include <functional>
#include <string>
#include <vector>

struct Invocation {
  std::vector<std::string> arguments;
  std::string folder;
  std::vector<std::string> variables = {};  // NAME=value, added to the environment
  int channel = -1;  // an open file, which the program gets as its file number channel_number
};

constexpr int channel_number = 3;

/// Runs the program to its end, passing its stdout and stderr to `take` as they come. `take` is also
/// called with nothing ten times a second, and stops the program by returning false.
/// Returns the exit status, or 128 plus the signal.
int run_program(const Invocation& invocation, const std::function<bool(const std::string&)>& take);

/// The first argument with which run_program starts the supervisor, and the supervisor's main.
inline const std::string supervise_flag = "--supervise";
int supervise(char** arguments);
