#include <clkit/runtime/program/source.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <cstring>
#include <sstream>

namespace clkit::detail {
namespace {

constexpr size_t deepest_nesting = 64;

/// The "name" or <name> that starts at this place, or "".
std::string header_name_at(const std::string& code, size_t at) {
  if (code[at] != '"' && code[at] != '<') return "";
  const size_t end = code.find(code[at] == '<' ? '>' : '"', at + 1);
  return end == std::string::npos ? "" : code.substr(at, end + 1 - at);
}

std::string quoted(const std::string& text) {
  std::string literal = "\"";
  for (char letter : text) literal += std::strchr("\"\\", letter) ? concat("\\", letter) : concat(letter);
  return literal + '"';
}

std::string line_directive(size_t line, const std::string& file) {
  return concat("#line ", line, " ", quoted(file));
}

SourceLine made_line(size_t number, const std::string& text) { return line_of(number, text, text); }

/// Writes a file's #pragma once as a guard of this macro around all its lines. False if it has none.
bool guard_instead_of_pragma(std::vector<SourceLine>& lines, const std::string& macro) {
  if (std::none_of(lines.begin(), lines.end(), [](auto& line) { return line.is_pragma_once(); }))
    return false;
  for (SourceLine& line : lines) {
    if (line.is_pragma_once()) line = made_line(line.number, "#define " + macro);
  }
  lines.insert(lines.begin(), made_line(1, "#ifndef " + macro));
  lines.push_back(made_line(lines.back().number, "#endif"));
  return true;
}

}  // namespace

Source::Source(const Settings& settings)
    : on_disk_(settings.on_disk),
      options_(settings.options),
      search_(settings.folders, settings.library_folder, settings.project),
      directives_(settings.answerer) {}

void Source::emit(const std::string& text, Origin origin) {
  text_.append(text).push_back('\n');
  for (size_t lines = 1 + std::count(text.begin(), text.end(), '\n'); lines > 0; --lines, ++origin.line)
    origins_.push_back(origin);
  presumed_ = origin;
  require_modest(open_.front().name, text_.size(), origins_.size());
}

// Conditions are not evaluated here, so a fault becomes a directive, which counts only if it is reached.
void Source::emit_error(const std::string& message, const Origin& origin) {
  resume_at(origin);
  emit("#error " + quoted(message), origin);
}

void Source::resume_at(const Origin& origin) {
  if (presumed_.file != origin.file || presumed_.line != origin.line)
    emit(line_directive(origin.line, *origin.file), origin);
}

void Source::append(const std::string& name, const std::string& contents) {
  const SourceFile file{name, on_disk_};
  expand(file, file.identity(), contents);
}

/// Whether the guard fails only where the file has been through before. It is then no real condition.
bool Source::has_own_guard(const IncludeGuard& guard, const std::string& id) const {
  const auto definer = definers_.find(guard.macro);
  return !guard.macro.empty() && !contains(options_, guard.macro) &&
         (definer == definers_.end() || definer->second == id) &&
         std::none_of(open_.begin(), open_.end(), [&](const OpenFile& file) { return file.id == id; });
}

void Source::expand(const SourceFile& file, const std::string& id, const std::string& contents) {
  if (contains(contents, std::string(1, '\0')))
    throw InputError(file.name + ": this is not UTF-8 text; save it as UTF-8");
  const std::string text = plain_text(contents) + "\n\n";  // which ends a last line that has a backslash
  const size_t line_count = std::count(text.begin(), text.end(), '\n') - 2;
  require_modest(file.name, text.size(), line_count);
  std::vector<SourceLine> lines = lines_of(text);
  const bool ends_in_comment = ends_with(lines.back().text, "\n\n");

  std::vector<IncludeGuard> guards = {include_guard_of(lines)};
  const std::string once = concat("CLKIT_ONCE_", hash_text(id));
  if (guard_instead_of_pragma(lines, once)) {
    guards = {{guards[0].macro, guards[0].opening + 1, guards[0].closing + 1}, {once, 0, lines.size() - 1}};
  }
  guards_[id] = guards.back().macro;
  std::set<size_t> no_conditions;
  for (const IncludeGuard& guard : guards) {
    if (has_own_guard(guard, id)) no_conditions.insert({guard.opening, guard.closing});
  }

  const std::string* name = &*names_.insert(file.name).first;
  open_.push_back({file, id, directives_.depth()});
  if (ends_in_comment) {
    emit_error("the file ends inside a comment", {name, std::max<size_t>(line_count, 1)});
    lines.clear();
  }
  for (size_t index = 0; index < lines.size(); ++index) {
    if (!no_conditions.count(index)) macros_.follow(lines[index]);
    copy_line(lines[index], {name, lines[index].number});
  }
  open_.pop_back();
}

void Source::copy_line(const SourceLine& line, const Origin& origin) {
  const std::string& directive = line.directive;
  if (directive == "include" || directive == "include_next") return include(line, origin);
  if (directive == "define") {
    std::string& definer = definers_.try_emplace(line.macro(), open_.back().id).first->second;
    if (definer != open_.back().id) definer.clear();
  }

  std::string condition = directive == "if" || directive == "elif" ? with_files_sought(line.operand) : "";
  if (directives_.may_seek_file(condition))
    condition = with_files_sought(
        directives_.expand(condition, directive == "elif" ? "#elif 1" : "").value_or(condition));
  const bool is_rewritten = !condition.empty() && condition != line.operand;
  const SourceLine& copy =
      is_rewritten ? made_line(line.number, concat("#", directive, " ", condition)) : line;

  resume_at(origin);
  emit(copy.text, origin);
  code_.append(copy.code).push_back('\n');
  directives_.follow(copy);
  // A branch that was skipped may have held an expanded file, and its #line with it.
  if (starts_with(directive, "el") || directive == "endif") presumed_ = {};
}

/// Puts 1 or 0 for each __has_include that spells out its file.
std::string Source::with_files_sought(std::string condition) const {
  for (const std::string word : {"__has_include", "__has_include_next"}) {
    for (size_t at = 0; (at = find_identifier(condition, word, at)) != std::string::npos; ++at) {
      const size_t bracket = skip_blanks(condition, at + word.size());
      if (condition[bracket] != '(') continue;
      const size_t start = skip_blanks(condition, bracket + 1);
      const std::string wanted = header_name_at(condition, start);
      const size_t end = skip_blanks(condition, start + wanted.size());
      if (wanted.empty() || condition[end] != ')') continue;
      condition.replace(at, end + 1 - at,
                        search_.find(wanted, open_.back(), ends_with(word, "next")) ? "1" : "0");
    }
  }
  return condition;
}

void Source::include(const SourceLine& line, const Origin& origin) {
  std::string wanted = header_name_at(line.operand, 0);
  const bool is_computed = wanted.empty();
  if (is_computed) {
    const auto expanded = directives_.expand(line.operand, line_directive(origin.line, *origin.file));
    wanted = header_name_at(expanded.value_or(""), 0);
    if (wanted.empty()) return emit_error(line.operand + " stands for no \"file\" and no <file>", origin);
  }

  const std::string name = wanted.substr(1, wanted.size() - 2);
  std::optional<SourceFile> file = search_.find(wanted, open_.back(), line.directive == "include_next");
  if (!file && line.directive == "include")  // a neighbour in angle brackets is forgiven
    file = search_.find(concat('"', name, '"'), open_.back(), false);
  if (!file) return emit_error("cannot find the included file " + name, origin);

  const std::string id = file->identity();
  if (macros_.has(guards_[id])) return;
  // One more round lets the compiler judge a guard of any other form. After that it is asked each time.
  const auto is_same = [&](const OpenFile& each) { return each.id == id; };
  if (std::count_if(open_.begin(), open_.end(), is_same) > 1) {
    const bool is_endless = std::find_if(open_.rbegin(), open_.rend(), is_same)->depth == directives_.depth();
    if (is_endless || (!is_computed && !directives_.expand("reached", "")))
      return emit_error(name + " includes itself; give it #pragma once", origin);
  }
  if (open_.size() > deepest_nesting)
    return emit_error(concat("includes may be nested up to ", deepest_nesting, " deep"), origin);
  expand(*file, id, file->read());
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
      if (names_.count(placeholder.substr(0, placeholder.size() - 1))) continue;  // the user's own name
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
