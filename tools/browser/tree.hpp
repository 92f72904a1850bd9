#pragma once

#include <string>
#include <vector>

/// A folder whose files may be shown. No path, and no link, leads out of it or to a hidden file.
class Tree {
 public:
  explicit Tree(const std::string& folder);

  const std::string& folder() const { return folder_; }
  bool has(const std::string& path) const;
  /// Throws Refusal if there is no such file here, or it is larger than `most_bytes`.
  std::string read(const std::string& path, size_t most_bytes) const;
  /// For reading; the caller closes it. Throws Refusal if there is no such file here.
  int open(const std::string& path) const;
  /// The files at and below `subfolder`, as paths from the top, in order.
  std::vector<std::string> files(const std::string& subfolder = "") const;

 private:
  std::string folder_;
};

/// For the kinds of file that a page may show; anything else is only offered as a download.
std::string media_type(const std::string& path);
bool is_picture(const std::string& path);
bool is_source(const std::string& path);
