#include "sequence.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <filesystem>

namespace {

std::vector<size_t> rising_numbers(const std::vector<std::string>& paths) {
  constexpr char digits[] = "0123456789";
  constexpr size_t most_digits = 9;
  std::vector<size_t> numbers;
  for (const std::string& path : paths) {
    const std::string name = clkit::file_name_of(path);
    const size_t last = name.find_last_of(digits), first = name.find_last_not_of(digits, last) + 1;
    if (last == std::string::npos || last - first >= most_digits) return {};
    const size_t number = std::stoul(name.substr(first));
    if (!numbers.empty() && number <= numbers.back()) return {};
    numbers.push_back(number);
  }
  return numbers;
}

class FrameFolder : public Sequence {
 public:
  explicit FrameFolder(const std::string& folder)
      : paths_(clkit::list_frames(folder)), numbers_(rising_numbers(paths_)) {}

  std::optional<clkit::Picture> next() override {
    if (done_ == paths_.size()) return std::nullopt;
    const std::string& path = paths_[done_];
    clkit::Picture picture = clkit::load_picture(path);
    if (done_++ == 0) first_ = picture;
    if (picture.width != first_.width || picture.height != first_.height)
      throw clkit::InputError(
          clkit::concat(path, ": it is ", describe(picture), ", but the first frame is ", describe(first_)));
    const size_t channels = first_.channels < 3 ? 1 : 3;
    if (picture.channels != channels) picture = clkit::with_channels(picture, channels);
    return picture;
  }

  size_t estimated_size() const override { return paths_.size(); }
  /// The last number in the file's name, if those rise from each file to the next.
  size_t number(size_t index) const override { return numbers_.empty() ? index : numbers_[index]; }

 private:
  std::vector<std::string> paths_;
  std::vector<size_t> numbers_;
  size_t done_ = 0;
  clkit::Picture first_;
};

class Film : public Sequence {
 public:
  explicit Film(const std::string& path) : video_(path) {}

  std::optional<clkit::Picture> next() override { return video_.next_frame(); }
  size_t estimated_size() const override { return video_.estimated_frames(); }

 private:
  clkit::Video video_;
};

}  // namespace

std::unique_ptr<Sequence> open_sequence(const std::string& path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
    return std::make_unique<FrameFolder>(path);
  return std::make_unique<Film>(path);
}
