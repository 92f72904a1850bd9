#include <clkit/tuning/tuning_file.hpp>

#include <clkit/base/files.hpp>

#include <algorithm>

namespace clkit {
namespace {

constexpr uint64_t largest_file = 64 * 1024;

std::string single_spaced(const std::string& text) { return join(split(text, " \t\r\n"), " "); }

/// The lines that the checksum covers.
std::string body_of(const TuningFile& file) {
  std::string text =
      concat("clkit-tuning 1\ndevice ", file.owner.device, "\ndriver ", file.owner.driver, "\n");
  for (const TuningRow& row : file.rows)
    text += single_spaced(concat("row ", row.key, " ", row.file, " ", row.fields)) + "\n";
  return text;
}

std::string checksum_of(const TuningFile& file) {
  return format("%016llx", static_cast<unsigned long long>(hash_text(body_of(file))));
}

std::string as_file_name(const std::string& text) {
  std::string name = lowercase(text);
  std::replace_if(
      name.begin(), name.end(),
      [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); }, ' ');
  return join(split(name, " "), "-");
}

}  // namespace

TunedProgram::Fields parse_fields(const std::string& text) {
  TunedProgram::Fields fields;
  for (const std::string& field : split(text, " ")) {
    const std::vector<std::string> sides = split(field, "=");
    if (sides.size() != 2 || sides[1].size() > 9 ||
        sides[1].find_first_not_of("0123456789") != std::string::npos) {
      throw InputError(concat("the tuning field \"", field, "\" is not NAME=number"));
    }
    fields.emplace_back(sides[0], std::stoul(sides[1]));
  }
  return fields;
}

std::string change_fields(const std::string& fields, const std::string& changes) {
  TunedProgram::Fields all = parse_fields(fields);
  for (const auto& change : parse_fields(changes)) {
    const auto old =
        std::find_if(all.begin(), all.end(), [&](const auto& field) { return field.first == change.first; });
    (old == all.end() ? all.emplace_back() : *old) = change;
  }
  return as_text(all);
}

std::string as_text(const TunedProgram::Fields& fields) {
  std::string text;
  for (const auto& [name, value] : fields) text += concat(text.empty() ? "" : " ", name, "=", value);
  return text;
}

TuningFile parse_tuning_file(const std::string& text) {
  TuningFile file;
  std::string version, checksum;
  for (const std::string& line : split(plain_text(text), "\r\n")) {
    const std::vector<std::string> words = split(line, " \t");
    if (words.empty() || words[0][0] == '#') continue;
    const auto from_word = [&](size_t first) {
      return join(std::vector(words.begin() + first, words.end()), " ");
    };

    if (version.empty()) {
      if (words[0] != "clkit-tuning" || words.size() != 2) break;
      version = words[1];
      if (version != "1") throw InputError("its format is not version 1, which this release reads");
    } else if (words[0] == "device") {
      file.owner.device = from_word(1);
    } else if (words[0] == "driver") {
      file.owner.driver = from_word(1);
    } else if (words[0] == "row" && words.size() >= 3) {
      file.rows.push_back({words[1], words[2], change_fields("", from_word(3))});
    } else if (words[0] == "checksum") {
      checksum = from_word(1);
    } else {
      throw InputError("it has a line that is not device, driver, row or checksum");
    }
  }
  if (version.empty()) throw InputError("it does not begin with clkit-tuning and a version");
  // A row that was never checked could give wrong answers, so a changed digit counts as damage.
  if (checksum != checksum_of(file))
    throw InputError("it was cut short or changed: the checksum does not match");
  return file;
}

std::string as_text(const TuningFile& file) {
  return concat(body_of(file), "checksum ", checksum_of(file),
                "\n# Written by clkit's tuning. Delete it to go back to the built-in values.\n");
}

TuningOwner tuning_owner(const Device& device) {
  return {single_spaced(device.name()), single_spaced(device.info().platform + " " + device.info().driver)};
}

std::string tuning_path(const Device& device) {
  const std::string chosen = environment("CLKIT_TUNING"), xdg = environment("XDG_CONFIG_HOME");
  if (!chosen.empty()) return chosen == "off" ? "" : chosen;

  return concat(starts_with(xdg, "/") ? xdg : environment("HOME") + "/.config", "/clkit/tuning-",
                as_file_name(device.name()), ".txt");
}

std::string detail::own_tuning_path(const Device& device, const std::string& name, uint64_t identity) {
  const std::string path = tuning_path(device);
  if (path.empty()) return "";
  return concat(path, ".d/", as_file_name(name).substr(0, 64),
                format("-%016llx.txt", static_cast<unsigned long long>(identity)));
}

std::vector<TuningRow> load_tuning(const Device& device) {
  return detail::load_tuning(device, tuning_path(device), "`clkit tune`");
}

std::vector<TuningRow> detail::load_tuning(const Device& device, const std::string& path,
                                           const char* remedy) {
  if (!is_file(path)) return {};
  try {
    if (InputFile(path).size() > largest_file)
      throw InputError("it is larger than " + describe_bytes(largest_file));
    const TuningFile file = parse_tuning_file(read_file(path));
    const TuningOwner owner = tuning_owner(device);
    if (file.owner.device != owner.device) throw InputError("it is for another device, " + file.owner.device);
    if (file.owner.driver != owner.driver)
      throw InputError("it is from another driver, " + file.owner.driver);
    return file.rows;
  } catch (const InputError& failure) {
    notice(concat("ignoring ", path, ": ", failure.what(), ". ", remedy, " writes it anew."));
    return {};
  }
}

}  // namespace clkit
