#include "sequence.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>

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

}  // namespace

FrameFolder::FrameFolder(const std::string& folder, size_t most_frames)
    : paths_(clkit::list_frames(folder)),
      numbers_(rising_numbers(paths_)),
      first_(clkit::load_picture(paths_[0])) {
  paths_.resize(std::min(paths_.size(), most_frames));
}

clkit::Picture FrameFolder::frame(size_t index) const {
  clkit::Picture picture = index == 0 ? first_ : clkit::load_picture(paths_[index]);
  if (picture.width != first_.width || picture.height != first_.height)
    throw clkit::InputError(clkit::concat(paths_[index], ": it is ", describe(picture),
                                          ", but the first frame is ", describe(first_)));
  const size_t channels = first_.channels < 3 ? 1 : 3;
  if (picture.channels != channels) picture = clkit::with_channels(picture, channels);
  return picture;
}
