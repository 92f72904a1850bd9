#pragma once

#include <clkit/runtime/program/source_lines.hpp>

#include <map>

namespace clkit::detail {

/// Kernel text with every #include expanded, and the origin of each line. Drivers disagree about
/// -I, byte-order marks and #line, so none of that is left to them.
class Source {
 public:
  /// Where #include looks besides the embedded files.
  struct Search {
    bool on_disk = false;              // beside the including file
    std::vector<std::string> folders;  // from -I options
    std::string library_folder;        // of the library's file that the program stands in for
  };

  explicit Source(Search search) : search_(std::move(search)) {}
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
    const std::string* file;  // a key of guards_
    size_t line;
  };

  void copy_lines(const std::string* file, const std::vector<SourceLine>& lines, IncludeGuard guard);
  void include(const std::string& wanted, const Origin& origin);
  void emit(const std::string& line, const Origin& origin);
  void emit_error(const std::string& message, const Origin& origin);
  void resume_at(const Origin& origin);

  Search search_;
  std::string text_, code_;
  std::vector<Origin> origins_;                // one for each line of text_
  std::map<std::string, std::string> guards_;  // every file so far, with its guard's macro or ""
  std::vector<std::string> open_;              // the files being expanded, outermost first
  std::set<std::string> on_disk_;              // those that were not embedded
  CertainMacros macros_;
};

/// Reads a kernel file, unless it is too large to be one.
std::string read_source_file(const std::string& path);

}  // namespace clkit::detail
