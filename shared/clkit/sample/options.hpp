#pragma once

#include <clkit/base/element.hpp>

#include <string>
#include <vector>

namespace clkit {

/// A command-line option, bound to a variable whose present value is the default.
struct Option {
  enum class Kind { flag, number, list, text, input_file, output_file, input_folder, output_folder };

  /// Limits a number, or each number of a list.
  [[nodiscard]] Option between(double least, double most) const;
  /// Limits a text to these words.
  [[nodiscard]] Option one_of(std::vector<std::string> words) const;
  /// Says that an output file comes with a second one, whose path this makes from the first's.
  [[nodiscard]] Option with_companion(std::string (*path_beside)(const std::string&)) const;

  /// Reads the user's text into the variable. Throws InputError.
  void assign(const std::string& text) const;
  /// The variable's value, as a user would type it.
  std::string value() const;

  std::string name, help;
  Kind kind;
  void* variable;
  ElementType number_type{};
  double minimum = -__builtin_inf(), maximum = __builtin_inf();
  std::vector<std::string> choices{};
  std::string (*companion)(const std::string&) = nullptr;
};

/// --name=3 or --name=1e6, for any integer or floating-point variable.
template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
Option option(const char* name, Number& variable, const char* help) {
  return {name, help, Option::Kind::number, &variable, element_type<Number>};
}
/// --name, with no value.
Option option(const char* name, bool& variable, const char* help);
/// --name=text.
Option option(const char* name, std::string& variable, const char* help);
/// --name=2,3,4 or --name=2x3x4.
Option option(const char* name, std::vector<size_t>& variable, const char* help);

/// Paths. An output's place is checked at the start, so that no long run is lost to a typing error.
/// No output may be another output or an input, but a lone file named --output may replace its --input.
Option input_file(const char* name, std::string& path, const char* help);
Option output_file(const char* name, std::string& path, const char* help);
Option input_folder(const char* name, std::string& path, const char* help);
/// The folder is made if need be.
Option output_folder(const char* name, std::string& path, const char* help);

/// Assigns the options that the command line gives, and returns its other words. Throws InputError.
std::vector<std::string> parse_options(int argc, char** argv, const std::vector<Option>& options);
/// A line for each option, for --help.
std::string describe(const std::vector<Option>& options);

}  // namespace clkit
