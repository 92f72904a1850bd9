#include <clkit/sample/options.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/scalars.hpp>
#include <clkit/base/text.hpp>
#include <clkit/sample/path_guard.hpp>

#include <getopt.h>
#include <algorithm>
#include <charconv>

namespace clkit {
namespace {

using Kind = Option::Kind;

[[noreturn]] void refuse(const Option& option, const std::string& text, const std::string& cause) {
  throw InputError(concat("--", option.name, "=", text, ": ", cause));
}

template <class Number>
Number parse_number(const Option& option, const std::string& text) {
  constexpr bool whole = std::is_integral_v<Number>;
  const char* end = text.data() + text.size();
  char* stop = nullptr;
  const double real = std::strtod(text.c_str(), &stop);
  if (text.empty() || stop != end || !std::isfinite(real) || (whole && real != std::trunc(real))) {
    refuse(option, text,
           whole ? "expected a whole number, such as 1000 or 1e6" : "expected a number, such as 0.5");
  }
  if (real < option.minimum || real > option.maximum) {
    refuse(option, text, format("it must be from %.15g to %.15g", option.minimum, option.maximum));
  }

  Number number{};
  if constexpr (whole) {  // a double would round the largest integers
    const auto [last, failure] = std::from_chars(text.data(), end, number);
    if (last == end && failure == std::errc()) return number;
  }
  if (detail::convert_scalar(real, number) == detail::Conversion::out_of_range) {
    refuse(option, text,
           real < 0 && std::is_unsigned_v<Number> ? "it cannot be negative" : "it is too large");
  }
  return number;
}

// Takes a shape as Python prints it, too.
std::vector<size_t> parse_list(const Option& option, const std::string& text) {
  const std::vector<std::string> words = split(text, ",xX ()[]");
  if (words.empty() || contains(text, ",,")) refuse(option, text, "expected whole numbers, such as 2,3,4");
  std::vector<size_t> numbers;
  numbers.reserve(words.size());
  for (const std::string& word : words) numbers.push_back(parse_number<size_t>(option, word));
  return numbers;
}

std::string parse_choice(const Option& option, const std::string& text) {
  for (const std::string& choice : option.choices) {
    if (lowercase(choice) == lowercase(text)) return choice;
  }
  if (!option.choices.empty()) refuse(option, text, "it must be one of " + join(option.choices));
  return text;
}

std::string parse_path(const Option& option, const std::string& text) {
  // Shells leave the tilde of --input=~/file alone.
  std::string path = starts_with(text, "~/") ? environment("HOME") + text.substr(1) : text;
  if (option.kind == Kind::output_file) require_writable(path);
  if (option.companion) require_writable(option.companion(path));
  if (option.kind == Kind::output_folder) make_folder(path);
  return path;
}

// The browser builds a sample's form from these.
std::string placeholder(const Option& option) {
  switch (option.kind) {
    case Kind::flag: return "";
    case Kind::number: return "=N";
    case Kind::list: return "=N,N,...";
    case Kind::text: return option.choices.empty() ? "=NAME" : "=" + join(option.choices, "|");
    case Kind::input_file: return "=FILE";
    case Kind::output_file: return "=OUTFILE";
    case Kind::input_folder: return "=DIR";
    default: return "=OUTDIR";
  }
}

}  // namespace

Option Option::between(double least, double most) const {
  Option limited = *this;
  limited.minimum = least;
  limited.maximum = most;
  return limited;
}

Option Option::one_of(std::vector<std::string> words) const {
  Option limited = *this;
  limited.choices = std::move(words);
  return limited;
}

Option Option::with_companion(std::string (*path_beside)(const std::string&)) const {
  Option paired = *this;
  paired.companion = path_beside;
  return paired;
}

void Option::assign(const std::string& text) const {
  if (kind == Kind::flag) {
    *static_cast<bool*>(variable) = true;
  } else if (text.empty()) {
    refuse(*this, text, "the value is missing");
  } else if (kind == Kind::number) {
    detail::with_scalar_type(number_type.scalar, [&](auto zero) {
      const auto number = parse_number<decltype(zero)>(*this, trim(text));
      std::memcpy(variable, &number, sizeof number);
    });
  } else if (kind == Kind::list) {
    *static_cast<std::vector<size_t>*>(variable) = parse_list(*this, text);
  } else {
    *static_cast<std::string*>(variable) =
        kind == Kind::text ? parse_choice(*this, text) : parse_path(*this, text);
  }
}

std::string Option::value() const {
  switch (kind) {
    case Kind::flag: return "";
    case Kind::list: return join(*static_cast<const std::vector<size_t>*>(variable), ",");
    case Kind::number:
      return detail::with_scalar_type(number_type.scalar, [&](auto zero) {
        const auto number = +detail::load<decltype(zero)>(variable);
        return number_type.is_integer() ? to_text(number) : format("%g", static_cast<double>(number));
      });
    default: return *static_cast<const std::string*>(variable);
  }
}

Option option(const char* name, bool& variable, const char* help) {
  return {name, help, Kind::flag, &variable};
}

Option option(const char* name, std::string& variable, const char* help) {
  return {name, help, Kind::text, &variable};
}

Option option(const char* name, std::vector<size_t>& variable, const char* help) {
  return {name, help, Kind::list, &variable};
}

Option input_file(const char* name, std::string& path, const char* help) {
  return {name, help, Kind::input_file, &path};
}

Option output_file(const char* name, std::string& path, const char* help) {
  return {name, help, Kind::output_file, &path};
}

Option input_folder(const char* name, std::string& path, const char* help) {
  return {name, help, Kind::input_folder, &path};
}

Option output_folder(const char* name, std::string& path, const char* help) {
  return {name, help, Kind::output_folder, &path};
}

std::vector<std::string> parse_options(int argc, char** argv, const std::vector<Option>& options) {
  constexpr int first_code = 256;  // above every short option
  std::vector<::option> table;
  for (const Option& entry : options) {
    const int code = first_code + static_cast<int>(table.size());
    table.push_back(
        {entry.name.c_str(), entry.kind == Kind::flag ? no_argument : required_argument, nullptr, code});
  }
  table.push_back({});

  optind = 0;
  opterr = 0;
  for (int code; (code = getopt_long(argc, argv, ":", table.data(), nullptr)) != -1;) {
    if (code >= first_code) {
      options[code - first_code].assign(optarg ? optarg : "");
    } else if (optopt >= first_code) {
      throw InputError(concat("--", options[optopt - first_code].name,
                              code == ':' ? " needs a value" : " takes no value"));
    } else {
      const std::string word = optopt ? concat("-", static_cast<char>(optopt)) : argv[optind - 1];
      throw InputError(
          concat("unknown option ", word, ". Options start with two dashes; --help lists them."));
    }
  }
  std::vector<std::string> words(argv + optind, argv + argc);
  detail::guard_paths(options, words);
  return words;
}

std::string describe(const std::vector<Option>& options) {
  std::string text;
  for (const Option& entry : options) {
    const std::string value = entry.value();
    text += format("  %-22s %s", concat("--", entry.name, placeholder(entry)).c_str(), entry.help.c_str());

    text += value.empty() || value == "0" ? "\n" : concat(" (default ", value, ")\n");
  }
  return text;
}

}  // namespace clkit
