#pragma once

#include <clkit/sample/options.hpp>

/// What the command line asks for.
struct Settings {
  std::vector<clkit::Option> options();
  /// Throws InputError for options that make no sense together.
  void validate() const;

  std::string input, labels, load;
  std::string output, save, plot;
  std::vector<size_t> hidden;
  size_t epochs = 0, batch = 128;
  double rate = 0.001, held_out = 0.2;
};
