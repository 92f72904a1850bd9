#pragma once

#include <clkit/base/element.hpp>

#include <string>
#include <vector>

namespace clkit::detail {

/// Kernel text with every #include expanded, and the origin of each line. Drivers disagree about
/// -I, byte-order marks and #line, so none of that is left to them.
class Source {
 public:
  /// Where #include looks besides the embedded files.
  struct Search {
    bool on_disk = false;              // beside the including file
    std::vector<std::string> folders;  // from -I options
  };

  explicit Source(Search search) : search_(std::move(search)) {}

  /// Adds a file, and what it includes, at the end.
  void append(const std::string& name, const std::string& contents);

  const std::string& text() const { return text_; }

  /// Rewrites a build log's positions in text() as positions in the user's files.
  std::string locate(const std::string& log) const;

 private:
  struct Origin {
    std::string file;
    size_t line;
  };

  void emit(const std::string& line, const Origin& origin);
  void resume_at(const Origin& origin);
  void include(const std::string& wanted, const Origin& origin);

  Search search_;
  std::string text_;
  std::vector<Origin> origins_;    // one for each line of text_
  std::vector<std::string> open_;  // the files being expanded, outermost first
};

/// The type that `name` stands for, if the source's one typedef of it names a built-in type.
ElementType see_through_typedef(const std::string& source, const std::string& name);

}  // namespace clkit::detail
