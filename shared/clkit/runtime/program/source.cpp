#include <clkit/runtime/program/source.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/program/embedded.hpp>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <sstream>

namespace clkit::detail {
namespace {

constexpr size_t most_bytes = 16 << 20, most_lines = 500'000, deepest_nesting = 64;

void require_modest(const std::string& name, uint64_t bytes, size_t lines) {
  if (bytes <= most_bytes && lines <= most_lines) return;
  throw InputError(concat(name, ": a kernel file, with all that it includes, may have up to ",
                          describe_bytes(most_bytes), " and ", most_lines,
                          " lines. Pass large tables in a buffer."));
}

/// The file that an #include names, or "" for any other line.
std::string included_by(const SourceLine& line) {
  const std::string& operand = line.operand;
  if (line.directive != "include" || (operand[0] != '"' && operand[0] != '<')) return "";
  const size_t end = operand.find(operand[0] == '<' ? '>' : '"', 1);
  return end == std::string::npos ? "" : operand.substr(1, end - 1);
}

std::string quoted(const std::string& text) {
  std::string literal = "\"";
  for (char letter : text) literal += std::strchr("\"\\", letter) ? concat("\\", letter) : concat(letter);
  return literal + '"';
}

std::string normal(const std::string& path) { return std::filesystem::path(path).lexically_normal(); }

}  // namespace

std::string read_source_file(const std::string& path) {
  require_modest(path, InputFile(path).size(), 0);
  return read_file(path);
}

void Source::emit(const std::string& line, const Origin& origin) {
  text_.append(line).push_back('\n');
  origins_.push_back(origin);
  require_modest(open_.front(), text_.size(), origins_.size());
}

// Conditions are not evaluated here, so a fault becomes a directive, which counts only if it is reached.
void Source::emit_error(const std::string& message, const Origin& origin) {
  resume_at(origin);
  emit("#error " + quoted(message), origin);
}

void Source::resume_at(const Origin& origin) {
  emit(concat("#line ", origin.line, " ", quoted(*origin.file)), origin);
}

void Source::append(const std::string& name, const std::string& contents) {
  if (contains(contents, std::string(1, '\0')))
    throw InputError(name + ": this is not UTF-8 text; save it as UTF-8");
  const std::string text = plain_text(contents);
  require_modest(name, text.size(), std::count(text.begin(), text.end(), '\n'));
  const std::vector<SourceLine> lines = lines_of(text);

  const bool once = std::any_of(lines.begin(), lines.end(), [](auto& line) { return line.is_pragma_once(); });
  const IncludeGuard guard = include_guard_of(lines);
  auto& [file, macro] = *guards_.try_emplace(name).first;
  macro = once ? concat("CLKIT_ONCE_", hash_text(name)) : guard.opening ? guard.opening->macro() : "";
  if (!macro.empty() && macros_.has(macro)) return;

  open_.push_back(name);
  if (once) {
    emit("#ifndef " + macro, {&file, 1});
    emit("#define " + macro, {&file, 1});
    macros_.define(macro);
  }
  copy_lines(&file, lines, guard);

  const Origin end{&file, lines.size()};
  emit("", end);  // ends a last line that has a backslash
  if (!lines.empty() && lines.back().ends_in_comment) {
    emit("*/", end);
    emit_error("the file ends inside a comment", end);
  }
  if (once) emit("#endif", end);
  open_.pop_back();
}

void Source::copy_lines(const std::string* file, const std::vector<SourceLine>& lines, IncludeGuard guard) {
  bool in_step = false;  // the compiler's line count agrees with the file's
  for (size_t index = 0; index < lines.size(); ++index) {
    const SourceLine& line = lines[index];
    const Origin here{file, index + 1};
    const bool starts_in_comment = index > 0 && lines[index - 1].ends_in_comment;
    if (!in_step && !starts_in_comment && !(index > 0 && lines[index - 1].is_spliced)) {
      resume_at(here);
      in_step = true;
    }
    // A guard is no real condition: where it fails, the file has been through before.
    if (&line != guard.opening && &line != guard.closing) macros_.follow(line);

    const std::string wanted = included_by(line);
    if (wanted.empty() && !line.is_pragma_once()) {
      emit(line.text, here);
      code_.append(line.code).push_back('\n');
      // A branch that was skipped may have held an expanded file, and its #line with it.
      if (starts_with(line.directive, "el") || line.directive == "endif") in_step = false;
      continue;
    }

    // The line is dropped, but a comment may have closed or opened on it.
    if (starts_in_comment) emit("*/", here);
    if (!wanted.empty()) include(wanted, here);
    resume_at(here);
    emit(line.ends_in_comment ? "/*" : line.is_spliced ? "// \\" : "", here);
    in_step = true;
  }
}

void Source::include(const std::string& wanted, const Origin& origin) {
  const std::string beside = normal(starts_with(wanted, "/") ? wanted : folder_of(*origin.file) + wanted);
  std::vector<std::string> paths;
  if (search_.on_disk || starts_with(wanted, "/") || on_disk_.count(*origin.file)) paths.push_back(beside);
  for (const std::string& folder : search_.folders) paths.push_back(normal(folder + "/" + wanted));

  const auto expand = [&](const std::string& name, auto read) {
    const auto known = guards_.find(name);
    if (known != guards_.end() && !known->second.empty() && macros_.has(known->second)) return;
    // One more round lets the compiler judge a guard of any other form.
    if (std::count(open_.begin(), open_.end(), name) > 1)
      return emit_error(wanted + " includes itself; give it #pragma once", origin);
    if (open_.size() > deepest_nesting)
      return emit_error(concat("includes may be nested up to ", deepest_nesting, " deep"), origin);
    append(name, read());
  };
  for (const std::string& path : paths) {
    if (!is_file(path)) continue;
    on_disk_.insert(path);
    return expand(path, [&] { return read_source_file(path); });
  }
  for (const std::string& name : {beside, normal(wanted), normal(search_.library_folder + wanted)}) {
    if (const auto contents = find_embedded(name))
      return expand(name, [&] { return std::string(*contents); });
  }
  emit_error("cannot find the included file " + wanted, origin);
}

// A driver that honours #line names the user's file already. The others count lines of text().
std::string Source::locate(const std::string& log) const {
  std::string located;
  std::istringstream stream(log);
  for (std::string line; std::getline(stream, line);) {
    if (contains(line, "is a kernel, so overriding noinline")) continue;  // NVIDIA says so of every kernel
    for (const std::string placeholder : {"<kernel>:", "<source>:", "<stdin>:", "input.cl:"}) {
      const size_t start = line.find(placeholder);
      if (start == std::string::npos || (start > 0 && line[start - 1] != ' ')) continue;
      if (guards_.count(placeholder.substr(0, placeholder.size() - 1))) continue;  // the user's own name
      char* end = nullptr;
      const size_t number = std::strtoul(line.c_str() + start + placeholder.size(), &end, 10);
      if (number == 0 || number > origins_.size()) continue;
      line = concat(line.substr(0, start), *origins_[number - 1].file, ":", origins_[number - 1].line, end);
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

}  // namespace clkit::detail
