#include "fixtures.hpp"

#include <filesystem>

ScratchFolder::ScratchFolder() : path_(testing::TempDir() + "clkit test XXXXXX") {
  if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make " + path_);
}

ScratchFolder::~ScratchFolder() { std::filesystem::remove_all(path_); }

std::string ScratchFolder::write(const std::string& name, const std::string& contents) const {
  clkit::make_folder(clkit::folder_of(path(name)));
  clkit::write_file(path(name), contents);
  return path(name);
}

std::vector<std::string> ScratchFolder::files() const {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path_)) {
    if (entry.is_regular_file()) found.push_back(entry.path());
  }
  return found;
}
