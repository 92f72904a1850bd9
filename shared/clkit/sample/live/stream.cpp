// The browser's end of a Viewer: lines in and messages out, on inherited files. docs/live.md has the
// protocol.

#include <clkit/io/picture_formats.hpp>
#include <clkit/sample/live/exchange.hpp>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <thread>

namespace clkit::detail {
namespace {

constexpr size_t longest_line = 256;
constexpr int jpeg_quality = 88;

/// The words from `first` on, or nothing if one is not a modest number.
std::vector<double> numbers_in(const std::vector<std::string>& words, size_t first) {
  std::vector<double> numbers;
  for (size_t i = first; i < words.size(); ++i) {
    char* end = nullptr;
    numbers.push_back(std::strtod(words[i].c_str(), &end));
    if (*end != '\0' || !(std::fabs(numbers.back()) < 1e38)) return {};
  }
  return numbers;
}

float2 point_at(const std::vector<double>& numbers, size_t first) {
  return {static_cast<float>(numbers[first]), static_cast<float>(numbers[first + 1])};
}

bool may_retry() { return errno == EAGAIN || errno == EINTR; }

class Stream : public Screen {
 public:
  Stream(Exchange& exchange, int input, int output)
      : exchange_(exchange), input_(input), output_(output), thread_([this] { serve(); }) {}
  ~Stream() override { thread_.join(); }

 private:
  void serve() {
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);

    // News is taken only when all before it has been written.
    while (true) {
      if (unwritten_.empty()) compose(exchange_.display());
      if (exchange_.closed()) return;
      const bool is_behind = !unwritten_.empty();
      pollfd files[] = {{input_, POLLIN, 0},
                        {output_, static_cast<short>(is_behind ? POLLOUT : 0), 0},
                        {is_behind ? -1 : exchange_.news(), POLLIN, 0}};
      poll(files, std::size(files), is_behind ? 100 : -1);
      if ((files[0].revents && !receive()) || (files[1].revents && !send())) return exchange_.close();
    }
  }

  /// These two return false once the other side has gone.
  bool receive() {
    char bytes[4096];
    const ssize_t count = read(input_, bytes, sizeof bytes);
    for (ssize_t i = 0; i < count; ++i) {
      if (bytes[i] != '\n') {
        if (line_.size() < longest_line) line_ += bytes[i];
        continue;
      }
      if (line_.size() < longest_line) obey(split(line_, " \r"));
      line_.clear();
    }
    return count > 0 || (count < 0 && may_retry());
  }

  bool send() {
    if (unwritten_.empty()) return false;  // poll() has reported a hang-up
    const ssize_t count = write(output_, unwritten_.data(), unwritten_.size());
    if (count > 0) unwritten_.erase(0, count);
    return count >= 0 || may_retry();
  }

  void obey(const std::vector<std::string>& words) {
    if (words.empty()) return;
    const std::string& verb = words[0];
    const std::vector<double> numbers = numbers_in(words, verb == "set" ? 2 : 1);
    if (verb == "next") wants_frame_ = true;
    if (verb == "drag" && numbers.size() == 4) exchange_.drag(point_at(numbers, 0), point_at(numbers, 2));
    if (verb == "zoom" && numbers.size() == 3) exchange_.zoom(point_at(numbers, 0), numbers[2]);
    if (verb == "set" && numbers.size() == 1) exchange_.set(words[1], numbers[0]);
    if (verb == "key" && words.size() == 2 && (words[1] == "space" || words[1].size() == 1))
      exchange_.type(words[1] == "space" ? ' ' : words[1][0]);
  }

  void add(const char* kind, const std::string& bytes) {
    unwritten_ += concat(kind, " ", bytes.size(), "\n", bytes);
  }

  void add_if_new(const char* kind, const std::string& text) {
    std::string& last = last_sent_[kind];
    if (text != last) add(kind, last = text);
  }

  void compose(const Display& display) {
    add_if_new("help", display.help);
    for (const Slider& slider : display.sliders) {
      if (std::exchange(moves_[slider.name], slider.moves) == slider.moves) continue;
      add("slider", concat(slider.name, " ",
                           join(std::array{slider.least, slider.most, slider.step, slider.value}, " "), " ",
                           slider.help));
    }
    add_if_new("paused", display.paused ? "1" : "0");
    add_if_new("status", display.status);
    add_if_new("error", display.error);
    if (std::exchange(note_number_, display.note_number) != display.note_number) add("note", display.note);
    if (wants_frame_ && frame_number_ != display.frame_number) {
      add("frame", encode_jpeg(display.frame->rgb(), jpeg_quality));
      frame_number_ = display.frame_number;
      wants_frame_ = false;
    }
  }

  Exchange& exchange_;
  int input_, output_;
  std::string line_, unwritten_;
  std::map<std::string, std::string> last_sent_;  // by kind
  std::map<std::string, size_t> moves_;           // by slider
  size_t frame_number_ = 0, note_number_ = 0;
  bool wants_frame_ = false;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Screen> open_stream(Exchange& exchange, const std::string& files) {
  const std::vector<double> numbers = numbers_in(split(files, ","), 0);
  const auto take = [&](size_t index) {
    const int file = numbers.size() == 2 && std::fabs(numbers[index]) < 1e9 ? numbers[index] : -1;
    if (file <= STDERR_FILENO || fcntl(file, F_SETFL, fcntl(file, F_GETFL) | O_NONBLOCK) != 0)
      throw InputError(concat("CLKIT_LIVE=", files, ": expected the numbers of two open files, such as 3,4"));
    fcntl(file, F_SETFD, FD_CLOEXEC);
    return file;
  };
  return std::make_unique<Stream>(exchange, take(0), take(1));
}

}  // namespace clkit::detail
