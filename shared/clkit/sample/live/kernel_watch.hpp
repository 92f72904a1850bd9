#pragma once

#include <map>
#include <string>
#include <vector>

namespace clkit::detail {

/// Notices when the project's kernel files are saved, and swaps them in.
class KernelWatch {
 public:
  /// The folder is given from the one that holds bin/. Without one, it is the working folder.
  explicit KernelWatch(const char* project_folder);

  /// Returns the names of the files that it has swapped in. Throws Error if one does not compile.
  std::vector<std::string> reload();

 private:
  std::string folder_;
  double next_look_ = 0;
  std::map<std::string, std::string> last_seen_;  // by name, the text
};

}  // namespace clkit::detail
