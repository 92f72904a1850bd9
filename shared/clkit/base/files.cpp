#include <clkit/base/files.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace clkit {

InputFile::InputFile(const std::string& path) : path_(path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) fail(std::strerror(errno));
  if (!S_ISREG(status.st_mode))
    fail(S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
  size_ = status.st_size;
  file_ = std::fopen(path.c_str(), "rbe");
  if (!file_) fail(std::strerror(errno));
}

InputFile::~InputFile() { std::fclose(file_); }

void InputFile::read(uint64_t offset, void* data, size_t bytes) const {
  if (bytes == 0) return;
  if (fseeko(file_, offset, SEEK_SET) != 0 || std::fread(data, 1, bytes, file_) != bytes) {
    fail(std::feof(file_) ? concat("the file is cut short after ", size_, " bytes") : std::strerror(errno));
  }
}

void InputFile::fail(const std::string& cause) const { throw InputError(path_ + ": " + cause); }

OutputFile::OutputFile(const std::string& path) : path_(path) {
  if (detail::before_writing) detail::before_writing(path);
  struct stat status {};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    file_ = std::fopen(path.c_str(), "wbe");  // renaming would replace /dev/null itself
  } else if (!exists || access(path.c_str(), W_OK) == 0) {
    static std::atomic<unsigned> serial{0};
    destination_ = real_path(path);
    temporary_ = concat(folder_of(destination_), ".clkit-", getpid(), "-", serial++, ".tmp");
    unfinished_.emplace(temporary_);
    file_ = std::fopen(temporary_.c_str(), "wbxe");
    if (file_ && exists) fchmod(fileno(file_), status.st_mode);
  }
  if (!file_) fail();
}

OutputFile::~OutputFile() {
  if (file_) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(const void* data, size_t bytes) {
  if (bytes > 0 && std::fwrite(data, 1, bytes, file_) != bytes) fail();
}

void OutputFile::commit() {
  const int status = std::fclose(file_);
  file_ = nullptr;
  if (status != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  throw InputError(concat("cannot write ", path_, ": ", std::strerror(errno)));
}

FilePart::FilePart(const std::string& name) : file(name) {
  for (size_t colon = name.find(':'); colon != name.npos && !is_file(file);
       colon = name.find(':', colon + 1)) {
    if (!is_file(name.substr(0, colon))) continue;
    file = name.substr(0, colon);
    part = name.substr(colon + 1);
  }
}

std::string read_file(const std::string& path) {
  const InputFile file(path);
  std::string contents(file.size(), '\0');
  file.read(0, contents.data(), contents.size());
  return contents;
}

std::string plain_text(const std::string& bytes) {
  std::string text;
  text.reserve(bytes.size());
  for (size_t i = starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes[i] != '\r' || bytes[i + 1] != '\n') text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return text;
}

std::string read_text_file(const std::string& path) {
  const std::string bytes = read_file(path);
  if (contains(bytes, std::string(1, '\0')))
    throw InputError(path + ": this is not UTF-8 text; save it as UTF-8");
  return plain_text(bytes);
}

void write_file(const std::string& path, const std::string& contents) {
  OutputFile file(path);
  file.write(contents);
  file.commit();
}

void require_writable(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_fifo(path, ignored))
    const OutputFile trial(path);  // opening a pipe would end its reader
}

void require_printed(std::FILE* stream) {
  const bool flushed = std::fflush(stream) == 0 && fcntl(fileno(stream), F_GETFD) != -1;
  if (flushed && !std::ferror(stream)) return;
  throw InputError(concat("cannot write the standard ", stream == stdout ? "output" : "error",
                          flushed ? "" : concat(": ", std::strerror(errno))));
}

bool is_file(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

std::string real_path(const std::string& path) {
  namespace fs = std::filesystem;
  constexpr int most_links = 40;  // as in Linux
  std::error_code failure;
  fs::path place = fs::absolute(path, failure);
  for (int links = 0; links < most_links && fs::is_symlink(place, failure); ++links)
    place = place.parent_path() / fs::read_symlink(place, failure);
  const fs::path folder = fs::canonical(place.parent_path(), failure);
  return failure ? place : folder / place.filename();
}

void make_folder(const std::string& path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) throw InputError(concat("cannot make the folder ", path, ": ", failure.message()));
}

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

std::string file_name_of(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::string cache_folder() {
  const std::string chosen = environment("XDG_CACHE_HOME");
  return (starts_with(chosen, "/") ? chosen : environment("HOME") + "/.cache") + "/clkit/";
}

}  // namespace clkit
