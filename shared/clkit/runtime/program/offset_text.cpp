#include <clkit/runtime/program/offset_text.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/program/source_lines.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr size_t nowhere = std::string::npos;

/// The pointer plus its offset, as a value that converts to the parameter's type.
std::string moved_pointer(const Parameter& pointer) {
  const char* space = pointer.kind == Parameter::Kind::constant ? "__constant" : "__global";
  return concat("(", space, " void*)((", space, " char*)clkit_base_", pointer.name, " + clkit_offset_",
                pointer.name, ")");
}

class Rewriter {
 public:
  Rewriter(const std::string& text, Casts& casts)
      : text_(text), code_(without_comments(text, /*hide_literals*/ true)), casts_(casts) {}

  void add_offsets(const std::string& kernel, const std::vector<Parameter>& parameters) {
    std::vector<Parameter> pointers;
    std::copy_if(parameters.begin(), parameters.end(), std::back_inserter(pointers), takes_buffer);
    if (pointers.empty()) return;
    std::string offsets, zeros;
    for (const Parameter& pointer : pointers) {
      offsets += ", ulong clkit_offset_" + pointer.name;
      zeros += ", 0";
    }

    bool is_defined = false;
    Insertions others;  // for its prototypes, and its calls from other kernels
    for (size_t at = 0; (at = find_identifier(code_, kernel, at)) != nowhere; ++at) {
      const size_t open = skip_blanks(code_, at + kernel.size()), close = partner_of(open, "()");
      if (close == nowhere || is_after(at, "#") || is_after(at, "define")) continue;
      const size_t body = skip_attributes(close + 1);
      if (code_[body] != '{') {
        if (count_arguments(open, close) == parameters.size())
          others.emplace(close, is_after(at, "void") ? offsets : zeros);
      } else if (rewrite_definition(kernel, pointers, open, close, body)) {
        insertions_.emplace(close, offsets);
        is_defined = true;
      }
    }
    if (is_defined) return insertions_.merge(others);
    add_caller(kernel, parameters, offsets);
  }

  std::string result() const {
    std::string text;
    size_t copied = 0;
    for (const auto& [at, inserted] : insertions_) {
      text.append(text_, copied, at - copied).append(inserted);
      copied = at;
    }
    return text + text_.substr(copied) + callers_;
  }

 private:
  using Insertions = std::multimap<size_t, std::string>;

  /// The bracket that closes this one.
  size_t partner_of(size_t open, const char* pair) const {
    if (code_[open] != pair[0]) return nowhere;
    int depth = 0;
    for (size_t at = open; at != nowhere; at = code_.find_first_of(pair, at + 1)) {
      depth += code_[at] == pair[0] ? 1 : -1;
      if (depth == 0) return at;
    }
    return nowhere;
  }

  bool is_after(size_t at, const std::string& word) const {
    const size_t end = at == 0 ? 0 : code_.find_last_not_of(" \t\r\n", at - 1) + 1;
    return end >= word.size() && code_.compare(end - word.size(), word.size(), word) == 0;
  }

  size_t skip_attributes(size_t at) const {
    at = skip_blanks(code_, at);
    const std::string word = identifier_at(code_, at);
    const size_t end =
        word == "__attribute__" ? partner_of(skip_blanks(code_, at + word.size()), "()") : nowhere;
    return end == nowhere ? at : skip_attributes(end + 1);
  }

  size_t count_arguments(size_t open, size_t close) const {
    size_t count = 1;
    for (size_t at = open + 1; at < close; ++at) {
      if (code_[at] == '(') at = partner_of(at, "()");
      if (code_[at] == ',') ++count;
    }
    return count;
  }

  /// False, with nothing changed, unless the list of parameters spells out each pointer's name.
  bool rewrite_definition(const std::string& kernel, const std::vector<Parameter>& pointers, size_t open,
                          size_t close, size_t body) {
    const std::string list = code_.substr(open, close + 1 - open);
    if (!std::all_of(pointers.begin(), pointers.end(),
                     [&](auto& pointer) { return mentions(list, pointer.name); }))
      return false;
    for (const Parameter& pointer : pointers) {
      const std::string& name = pointer.name;
      for (size_t at = 0; (at = find_identifier(list, name, at)) != nowhere; ++at) {
        if (list[skip_blanks(list, at + name.size())] != '*') insertions_.emplace(open + at, "clkit_base_");
      }
      insertions_.emplace(
          body + 1, concat(" __typeof__(clkit_base_", name, ") ", name, " = ", moved_pointer(pointer), ";"));
    }
    note_casts(kernel, code_.substr(body, partner_of(body, "{}") - body));
    return true;
  }

  /// Finds `(global float4*)x`, and the same before `(x + i)` or `&x[i]`.
  void note_casts(const std::string& kernel, const std::string& body) {
    for (size_t star = 0; (star = body.find('*', star + 1)) != nowhere;) {
      const size_t close = skip_blanks(body, star + 1), open = body.rfind('(', star);
      if (body[close] != ')' || open == nowhere) continue;
      const std::string pointer = identifier_at(body, body.find_first_not_of(" \t\r\n(&", close + 1));
      for (const std::string& word : identifiers_in(body.substr(open, star - open))) {
        const ElementType type = ElementType::named(word);
        if (!type.known()) continue;
        size_t& widest = casts_[{kernel, pointer}];
        widest = std::max<size_t>(widest, type.size);
      }
    }
  }

  void add_caller(const std::string& kernel, const std::vector<Parameter>& parameters,
                  const std::string& offsets) {
    std::vector<std::string> declarations, arguments;
    for (Parameter parameter : parameters) {
      if (parameter.kind == Parameter::Kind::image) return;  // its access qualifier is not known
      const std::string name = "clkit_base_" + parameter.name;
      arguments.push_back(takes_buffer(parameter) ? moved_pointer(parameter) : name);
      parameter.name = name;
      declarations.push_back(parameter.declaration());
    }
    callers_ += concat("kernel void ", caller_of(kernel), "(", join(declarations), offsets, ") { ", kernel,
                       "(", join(arguments), "); }\n");
  }

  const std::string& text_;
  std::string code_;
  Casts& casts_;
  Insertions insertions_;
  std::string callers_;
};

}  // namespace

std::string with_offsets(const std::string& text, const Signatures& signatures, Casts& casts) {
  Rewriter rewriter(text, casts);
  for (const auto& [kernel, parameters] : signatures) rewriter.add_offsets(kernel, parameters);
  return rewriter.result();
}

}  // namespace clkit::detail
