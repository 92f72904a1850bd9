#pragma once

#include <clkit/base/unfinished.hpp>

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>

namespace clkit {

/// A regular file, open for reading. Each failure is an InputError that names it.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& path() const { return path_; }
  uint64_t size() const { return size_; }
  void read(uint64_t offset, void* data, size_t bytes) const;
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string path_;
  std::FILE* file_ = nullptr;
  uint64_t size_ = 0;
};

/// A file that appears whole or not at all. Until commit(), an older file of that name is untouched.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(const void* data, size_t bytes);
  void write(const std::string& text) { write(text.data(), text.size()); }
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string destination_;  // path_ with links followed
  std::string temporary_;    // empty when writing straight to a device or pipe
  std::optional<Unfinished> unfinished_;
  std::FILE* file_ = nullptr;
};

namespace detail {
/// If set, it is given the path of each OutputFile, which it may refuse by throwing.
inline void (*before_writing)(const std::string& path) = nullptr;
}  // namespace detail

/// A name such as "data.npz:x", which means a part of a file. A file that has the whole name comes first.
struct FilePart {
  explicit FilePart(const std::string& name);
  std::string file, part;
};

std::string read_file(const std::string& path);
/// As read_file, less a leading byte-order mark, and with CRLF as LF.
std::string read_text_file(const std::string& path);
std::string plain_text(const std::string& bytes);
void write_file(const std::string& path, const std::string& contents);
/// Throws InputError now, if writing this file would fail later for its place or its permissions.
void require_writable(const std::string& path);
/// Flushes stdout or stderr. Throws InputError if anything that was printed to it has been lost.
void require_printed(std::FILE* stream);

bool is_file(const std::string& path);
/// The absolute path with every link followed, even one to a file that is yet to be made.
std::string real_path(const std::string& path);
/// Makes the folder and its parents.
void make_folder(const std::string& path);
/// "a/b/" for "a/b/c", and "" for "c".
std::string folder_of(const std::string& path);
/// "c" for "a/b/c".
std::string file_name_of(const std::string& path);

/// The value of an environment variable, or "" if it is not set.
std::string environment(const char* name);
/// Where results that can be made again are kept: clkit/ in the XDG cache folder. Ends in a slash.
std::string cache_folder();

}  // namespace clkit
