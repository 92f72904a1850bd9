#include "live.hpp"

#include "limits.hpp"

#include <clkit/base/text.hpp>

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <set>

namespace {

std::string first_word(const std::string& text) { return text.substr(0, text.find(' ')); }

}  // namespace

int Live::host(const std::function<int(int)>& run) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a socket");
  const auto use = [this](int socket) {
    const std::lock_guard<std::mutex> lock(mutex_);
    socket_ = socket;
  };
  use(ends[0]);
  const std::shared_ptr<std::FILE> messages(fdopen(ends[0], "r"), [&](std::FILE* file) {
    use(-1);
    std::fclose(file);
  });

  // The listener ends once every copy of the program's end is closed.
  std::future<int> program = std::async(std::launch::async, [&] {
    const std::unique_ptr<int, void (*)(int*)> end(&ends[1], [](int* socket) { close(*socket); });
    return run(*end);
  });
  try {
    listen(messages.get());
  } catch (...) {
    shutdown(ends[0], SHUT_RDWR);  // which tells the program to end
    throw;
  }
  return program.get();
}

// Each message is a line "KIND LENGTH", and then that many bytes.
void Live::listen(std::FILE* messages) {
  for (char line[64]; std::fgets(line, sizeof line, messages);) {
    char kind[32], end = 0;
    size_t length = 0;
    if (std::sscanf(line, "%31s %zu%c", kind, &length, &end) != 3 || end != '\n')
      throw std::runtime_error("The program's live stream cannot be read.");
    const size_t most = kind == std::string("frame") ? limits::frame_bytes : limits::live_text_bytes;
    if (length > most)
      throw std::runtime_error(
          clkit::concat("A live ", kind, " is larger than ", clkit::describe_bytes(most), "."));

    std::string bytes(length, 0);
    if (std::fread(bytes.data(), 1, length, messages) == length) take(kind, std::move(bytes));
  }
}

void Live::take(const std::string& kind, std::string bytes) {
  static const std::set<std::string> texts = {"help", "status", "paused", "error", "note"};
  const std::lock_guard<std::mutex> lock(mutex_);
  ++news_.version;
  if (kind == "frame") {
    news_.frame = std::move(bytes);
    frame_version_ = news_.version;
  } else if (kind == "slider") {
    const auto known = find_slider(first_word(bytes));
    if (known != news_.sliders.end()) {
      *known = bytes;
    } else if (news_.sliders.size() < limits::sliders) {
      news_.sliders.push_back(bytes);
    }
  } else if (texts.count(kind) > 0) {
    // A note is numbered, since the same words may come twice.
    news_.texts[kind] = kind == "note" ? clkit::concat(news_.version, " ", bytes) : bytes;
  }
  changed_.notify_all();
}

Live::News Live::watch(size_t seen) {
  std::unique_lock<std::mutex> lock(mutex_);
  send("next");
  changed_.wait_for(lock, std::chrono::milliseconds(500), [&] { return news_.version > seen; });
  if (frame_version_ <= seen) return {news_.version, news_.texts, news_.sliders, ""};
  send("next");  // so that it is encoded while this one travels
  return news_;
}

void Live::send_input(const std::string& lines) {
  const std::lock_guard<std::mutex> lock(mutex_);
  for (const std::string& line : clkit::split(lines, "\n")) {
    const std::string verb = first_word(line), object = first_word(line.substr(line.find(' ') + 1));
    const bool is_known = verb == "drag" || verb == "zoom" || verb == "key" ||
                          (verb == "set" && find_slider(object) != news_.sliders.end());
    const bool is_plain = std::all_of(line.begin(), line.end(), [](char c) { return c >= ' ' && c <= '~'; });
    if (!is_known || !is_plain || line.size() >= limits::input_line_bytes)
      throw Refusal(400, "That is neither a drag, a zoom, a key nor a slider's value.");
    send(line);
  }
}

// A program that has stopped reading loses the line, and holds nobody up.
void Live::send(const std::string& line) {
  if (socket_ >= 0) ::send(socket_, (line + "\n").data(), line.size() + 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

std::vector<std::string>::iterator Live::find_slider(const std::string& name) {
  return std::find_if(news_.sliders.begin(), news_.sliders.end(),
                      [&](const std::string& slider) { return first_word(slider) == name; });
}
