#pragma once

#include <clkit/runtime/program/directives.hpp>
#include <clkit/runtime/program/include_search.hpp>

namespace clkit::detail {

/// Kernel text with every #include expanded, and the origin of each line. Drivers disagree about
/// -I, byte-order marks and #line, so none of that is left to them.
class Source {
 public:
  struct Settings {
    bool on_disk = false;              // whether the files that are appended came from there
    std::vector<std::string> folders;  // from -I options
    std::string library_folder;        // of the library's file that the program stands in for
    std::string options{};             // the others, which may define macros
    Answerer answerer{};
    const Project* project = nullptr;  // whose embedded files come first, if that is known
  };

  explicit Source(const Settings& settings);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  /// Adds a file, and what it includes, at the end. Throws InputError past the limits on size.
  void append(const std::string& name, const std::string& contents);

  const std::string& text() const { return text_; }
  /// The text without its comments.
  const std::string& code() const { return code_; }

  /// Rewrites a build log's positions in text() as positions in the user's files.
  std::string locate(const std::string& log) const;

 private:
  struct Origin {
    const std::string* file;  // one of names_
    size_t line;
  };

  struct OpenFile : SourceFile {
    std::string id;
    int depth;  // of conditions, where it begins
  };

  void expand(const SourceFile& file, const std::string& id, const std::string& contents);
  bool has_own_guard(const IncludeGuard& guard, const std::string& id) const;
  void copy_line(const SourceLine& line, const Origin& origin);
  void include(const SourceLine& line, const Origin& origin);
  std::string with_files_sought(std::string condition) const;
  void emit(const std::string& text, Origin origin);
  void emit_error(const std::string& message, const Origin& origin);
  void resume_at(const Origin& origin);

  bool on_disk_;
  std::string options_;
  IncludeSearch search_;
  Directives directives_;
  CertainMacros macros_;

  std::string text_, code_;
  std::vector<Origin> origins_;  // one for each line of text_
  Origin presumed_{};            // where the compiler takes the next line to be from
  std::set<std::string> names_;
  std::vector<OpenFile> open_;                   // the files being expanded, outermost first
  std::map<std::string, std::string> guards_;    // by a file's identity: the macro that shuts it out
  std::map<std::string, std::string> definers_;  // by macro: the file that defines it, or "" if several do
};

}  // namespace clkit::detail
