#pragma once

#include <support.hpp>

#include <clkit/base/files.hpp>

#include <cstdlib>
#include <numeric>
#include <optional>

using test::device;
using test::fails_with;
using test::queue;
using Ints = std::vector<int>;

/// A kernel of kernels/launches.cl, which is compiled once.
inline clkit::Kernel kernel(const std::string& name) {
  static const clkit::Program& program = *new clkit::Program(device(), "kernels/launches.cl");
  return program.kernel(name);
}

inline const clkit::Range one_item = clkit::Range{1}.groups(1);

inline Ints counting(size_t count, int first = 0) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// A new, empty folder, which goes when this does.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(const std::string& name = "") const { return path_ + "/" + name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& contents) const;
  std::vector<std::string> files() const;

 private:
  std::string path_;
};

/// Sets an environment variable while it lives.
class Setting {
 public:
  Setting(const char* name, const std::string& value) : name_(name) {
    if (const char* earlier = std::getenv(name)) earlier_ = earlier;
    setenv(name, value.c_str(), 1);
  }
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() { earlier_ ? setenv(name_, earlier_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> earlier_;
};
