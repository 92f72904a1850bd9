// Between the thread that does the work and the one that serves a screen. Each side leaves its latest news,
// which replaces or joins what the other has not taken. So neither waits, and nothing piles up.
#pragma once

#include <clkit/sample/live/frame_reader.hpp>

#include <condition_variable>
#include <map>
#include <mutex>

namespace clkit::detail {

struct Slider {
  std::string name, help;
  double least, most, step, value;
  size_t moves = 1;  // by the program, and not by the user
};

/// All that a screen shows.
struct Display {
  std::shared_ptr<const Frame> frame;
  size_t frame_number = 0, note_number = 0;
  std::string help, status, error, note;
  bool paused = false;
  std::vector<Slider> sliders;
};

/// What the user asks for.
struct Requests {
  Input input;  // with all keys
  std::map<std::string, double> values;
  bool closed = false;
};

class Exchange {
 public:
  Exchange();
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  /// For the work. Waits up to this long for a request.
  Requests take(double seconds);
  void publish(const Display& display);

  /// For the screen. This file can be read from a publish() or a close() until the next display().
  int news() const { return news_; }
  Display display();
  void drag(float2 pointer, float2 distance);
  void zoom(float2 pointer, float notches);
  void type(char key);
  void set(const std::string& slider, double value);

  /// For either side: the run is over.
  void close();
  bool closed();

 private:
  template <class Change>
  void request(Change change);

  std::mutex mutex_;
  std::condition_variable asked_;
  Requests requests_;
  Display display_;
  int news_;
};

/// Serves an Exchange on a thread of its own. Close the Exchange before this ends.
class Screen {
 public:
  virtual ~Screen() = default;
};

/// The browser's end. `files` is the value of CLKIT_LIVE. Throws InputError.
std::unique_ptr<Screen> open_stream(Exchange& exchange, const std::string& files);

}  // namespace clkit::detail

/// The window's end, for the caller to own, or null if the library was built without SDL2's headers. Throws
/// InputError with the cause. `USES := window` links it; otherwise its address is null.
extern "C" __attribute__((weak)) clkit::detail::Screen* clkit_open_window(clkit::detail::Exchange& exchange,
                                                                          const char* title);
