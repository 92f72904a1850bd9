#include <clkit/runtime/source.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/embedded.hpp>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <sstream>

namespace clkit::detail {
namespace {

constexpr size_t largest_text = 64 << 20;

/// One line of a file, and the same line with its comments blanked.
struct Line {
  std::string text, code;
  bool ends_open;  // in a comment or with a backslash, so that no directive can follow it
};

std::vector<Line> lines_of(const std::string& text) {
  std::vector<Line> lines;
  std::istringstream stream(text);
  bool in_comment = false;
  for (std::string line; std::getline(stream, line);) {
    std::string code;
    char quote = 0;
    for (size_t i = 0; i < line.size(); ++i) {
      const auto at = [&](const char* pair) { return line.compare(i, 2, pair) == 0; };
      if (quote) {
        code += line[i];
        if (line[i] == quote) quote = 0;
        if (line[i] == '\\') ++i;
      } else if (at(in_comment ? "*/" : "/*")) {
        in_comment = !in_comment;
        code += ' ';
        ++i;
      } else if (!in_comment) {
        if (at("//")) break;
        if (line[i] == '"' || line[i] == '\'') quote = line[i];
        code += line[i];
      }
    }
    lines.push_back({line, trim(code), in_comment || ends_with(line, "\\")});
  }
  return lines;
}

/// "include" and its operand, for `# include "x.h"`. Both are empty for a line of ordinary code.
std::pair<std::string, std::string> directive_of(const Line& line) {
  if (!starts_with(line.code, "#")) return {};
  const std::string rest = trim(line.code.substr(1));
  const size_t end = std::min(rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), rest.size());
  return {rest.substr(0, end), trim(rest.substr(end))};
}

bool is_pragma_once(const Line& line) {
  return directive_of(line) == std::pair<std::string, std::string>("pragma", "once");
}

bool has_guard(const std::vector<Line>& lines) {
  return std::any_of(lines.begin(), lines.end(), [](const Line& line) {
    return is_pragma_once(line) || starts_with(directive_of(line).first, "if");
  });
}

std::string quoted(const std::string& text) {
  std::string literal = "\"";
  for (char letter : text) literal += std::strchr("\"\\", letter) ? concat("\\", letter) : concat(letter);
  return literal + '"';
}

std::string normal(const std::string& path) { return std::filesystem::path(path).lexically_normal(); }

}  // namespace

void Source::emit(const std::string& line, const Origin& origin) {
  if (text_.size() > largest_text) {
    throw Error(
        concat(open_.front(), " expands to over ", describe_bytes(largest_text), "; include fewer files"));
  }
  text_ += line + '\n';
  origins_.push_back(origin);
}

void Source::resume_at(const Origin& origin) {
  emit(concat("#line ", origin.line, " ", quoted(origin.file)), origin);
}

// Conditions are not evaluated here. Whatever depends on them becomes a directive for the compiler.
void Source::append(const std::string& name, const std::string& contents) {
  open_.push_back(name);
  if (contains(contents, std::string(1, '\0')))
    throw InputError(name + ": this is not UTF-8 text; save it as UTF-8");
  const std::vector<Line> lines = lines_of(plain_text(contents));
  const bool once = std::any_of(lines.begin(), lines.end(), is_pragma_once);
  if (once) {
    const std::string guard = concat("CLKIT_ONCE_", hash_text(name));
    emit("#ifndef " + guard, {name, 1});
    emit("#define " + guard, {name, 1});
  }

  bool in_step = false;  // the compiler's line count agrees with the file's
  for (size_t index = 0; index < lines.size(); ++index) {
    const Line& line = lines[index];
    const Origin here{name, index + 1};
    const bool follows_open_line = index > 0 && lines[index - 1].ends_open;
    if (!in_step && !follows_open_line) {
      resume_at(here);
      in_step = true;
    }

    const bool continues_macro = index > 0 && ends_with(lines[index - 1].text, "\\");
    const auto [directive, operand] =
        continues_macro ? std::pair<std::string, std::string>() : directive_of(line);
    const bool includes = directive == "include" && operand.size() > 2 && std::strchr("\"<", operand[0]);
    if (includes || is_pragma_once(line)) {
      // The line is dropped, but a comment may have closed or opened on it.
      emit(follows_open_line ? "*/" : "", here);
      if (includes) include(operand.substr(1, operand.size() - 2), here);
      resume_at({name, index + 2});
      if (line.ends_open) emit("/*", here);
      in_step = !line.ends_open;
    } else {
      emit(line.text, here);
      // A branch that was skipped may have held an expanded file, and its #line with it.
      if (directive == "else" || directive == "elif" || directive == "endif") in_step = false;
    }
  }

  emit("", {name, lines.size()});  // ends a last line that has a backslash
  if (once) emit("#endif", {name, lines.size()});
  open_.pop_back();
}

void Source::include(const std::string& wanted, const Origin& origin) {
  const std::string beside = normal(starts_with(wanted, "/") ? wanted : folder_of(origin.file) + wanted);
  std::vector<std::string> paths;
  if (search_.on_disk || starts_with(wanted, "/")) paths.push_back(beside);
  for (const std::string& folder : search_.folders) {
    paths.push_back(normal(folder + "/" + wanted));
    if (starts_with(origin.file, normal(folder + "/"))) paths.push_back(beside);
  }

  const auto expand = [&](const std::string& name, const std::string& contents) {
    if (std::find(open_.begin(), open_.end(), name) == open_.end()) return append(name, contents);
    if (has_guard(lines_of(contents))) return;
    resume_at(origin);
    emit("#error " + quoted(wanted + " includes itself; give it #pragma once"), origin);
  };
  for (const std::string& path : paths) {
    if (is_file(path)) return expand(path, read_file(path));
  }
  for (const std::string& name : {beside, normal(wanted)}) {
    if (const auto contents = find_embedded(name)) return expand(name, *contents);
  }
  resume_at(origin);
  emit("#error " + quoted("cannot find the included file " + wanted), origin);
}

// A driver that honours #line names the user's file already. The others count lines of text().
std::string Source::locate(const std::string& log) const {
  std::string located;
  std::istringstream stream(log);
  for (std::string line; std::getline(stream, line);) {
    for (const std::string placeholder : {"<kernel>:", "<source>:", "<stdin>:"}) {
      const size_t start = line.find(placeholder);
      if (start == std::string::npos) continue;
      char* end = nullptr;
      const size_t number = std::strtoul(line.c_str() + start + placeholder.size(), &end, 10);
      if (number == 0 || number > origins_.size()) continue;
      line = concat(line.substr(0, start), origins_[number - 1].file, ":", origins_[number - 1].line, end);
    }
    // PoCL puts the severity first, where editors do not look for it.
    for (const std::string severity : {"error: ", "warning: "}) {
      const size_t position_end = line.find(": ", severity.size());
      if (!starts_with(line, severity) || position_end == std::string::npos) continue;
      const std::string position = line.substr(severity.size(), position_end - severity.size());
      if (std::count(position.begin(), position.end(), ':') < 2) continue;
      line = concat(position.substr(0, position.find(" <Spelling=")), ": ", severity,
                    line.substr(position_end + 2));
    }
    located += line + '\n';
  }
  return trim(located);
}

ElementType see_through_typedef(const std::string& source, const std::string& name) {
  std::vector<std::string> meanings;
  for (size_t start = source.find("typedef"); start != std::string::npos;
       start = source.find("typedef", start + 1)) {
    std::vector<std::string> words = split(source.substr(start, source.find(';', start) - start), " \t\n");
    if (words.size() < 3 || words.back() != name) continue;
    meanings.push_back(join(std::vector<std::string>(words.begin() + 1, words.end() - 1), " "));
  }
  return meanings.size() == 1 ? ElementType::named(meanings[0]) : ElementType{};
}

}  // namespace clkit::detail
