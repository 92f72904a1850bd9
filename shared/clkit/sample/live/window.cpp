// The window's end of a Viewer: the picture, and below it the sliders, the status and the help.

#include <clkit/sample/live/exchange.hpp>
#include <clkit/sample/live/font.hpp>

#include <dlfcn.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>

#define SDL_DISABLE_IMMINTRIN_H
#include <SDL2/SDL.h>

// SDL2 is loaded when a window opens. Its dozens of libraries would slow the start of every other run, and
// tie the program to machines that have them.
#define SDL(name) reinterpret_cast<decltype(&SDL_##name)>(dlsym(sdl_library(), "SDL_" #name))

namespace clkit::detail {
namespace {

constexpr int dot = 2, letter_width = (glyph_width + 1) * dot, line_height = (glyph_height + 2) * dot,
              margin = 8;
constexpr int least_width = 720, label_letters = 18;
constexpr double note_seconds = 3;
constexpr SDL_Color night{18, 20, 26, 255}, white{235, 235, 235, 255}, grey{150, 156, 168, 255},
    slate{60, 66, 80, 255}, amber{255, 184, 64, 255}, maroon{96, 16, 16, 255};

void* sdl_library() {
  static void* const library = dlopen("libSDL2-2.0.so.0", RTLD_NOW);
  if (!library) throw InputError("SDL2 is not installed here; its package is libsdl2-2.0-0");
  return library;
}

[[noreturn]] void fail() { throw InputError(concat("SDL2 cannot show a window (", SDL(GetError)(), ")")); }

void start_video() {
  SDL(SetHint)(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL(SetHint)(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL(SetHint)(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  const std::string driver = SDL(Init)(SDL_INIT_VIDEO) == 0 ? SDL(GetCurrentVideoDriver)() : "";
  if (driver.empty() || driver == "offscreen" || driver == "dummy" || driver == "evdev")
    throw InputError("there is no display");
  // X11 takes pixels as they are. A detour through OpenGL may be emulated, on the cores that do the work.
  if (driver == "x11") SDL(SetHint)(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
}

/// Breaks lines at blanks where it can.
std::vector<std::string> wrapped(const std::string& text, int width) {
  const size_t letters = std::max((width - 2 * margin) / letter_width, 1);
  std::vector<std::string> lines;
  for (std::string rest : split(text, "\n")) {
    std::replace(rest.begin(), rest.end(), '\t', ' ');
    while (rest.size() > letters) {
      const size_t length = std::min(rest.rfind(' ', letters), letters - 1) + 1;
      lines.push_back(rest.substr(0, length));
      rest.erase(0, length);
    }
    lines.push_back(rest);
  }
  return lines;
}

/// Draws on a window's pixels.
class Canvas {
 public:
  explicit Canvas(SDL_Surface* surface) : surface_(surface) {}

  void fill(const SDL_Rect& area, SDL_Color colour) const { fill(std::vector{area}, colour); }

  void write(int x, int y, const std::string& text, SDL_Color colour) const {
    std::vector<SDL_Rect> dots;
    for (const char letter : text) {
      for (int i = 0; i < glyph_width * glyph_height; ++i) {
        const int column = i % glyph_width, row = i / glyph_width;
        if (has_dot(letter, column, row)) dots.push_back({x + dot * column, y + dot * (row + 1), dot, dot});
      }
      x += letter_width;
    }
    fill(dots, colour);
  }

  void copy(const Frame& frame, SDL_Rect area) const {
    SDL_Surface* source = SDL(CreateRGBSurfaceWithFormatFrom)(frame.memory.data(), frame.width, frame.height,
                                                              32, 4 * frame.width, SDL_PIXELFORMAT_BGR888);
    SDL(UpperBlitScaled)(source, nullptr, surface_, &area);
    SDL(FreeSurface)(source);
  }

 private:
  void fill(const std::vector<SDL_Rect>& areas, SDL_Color colour) const {
    SDL(FillRects)
    (surface_, areas.data(), areas.size(), SDL(MapRGB)(surface_->format, colour.r, colour.g, colour.b));
  }

  SDL_Surface* surface_;
};

class Window : public Screen {
 public:
  Window(Exchange& exchange, std::string title) : exchange_(exchange), title_(std::move(title)) {
    thread_ = std::thread([this] {
      serve();
      ending_ = Ending::returned;
    });
    try {
      started_.get_future().get();
    } catch (const InputError&) {
      thread_.join();
      throw;
    }
  }
  ~Window() override {
    while (ending_ == Ending::none) usleep(1000);
    ending_ == Ending::lost ? thread_.detach() : thread_.join();
  }

 private:
  enum class Ending { none, returned, lost };  // of the thread

  /// Xlib calls this when its server has gone, and would end the process if it returned.
  [[noreturn]] static int lose_display(void* /*connection*/) {
    std::fputs("clkit: the display has gone\n", stderr);
    serving_->exchange_.close();
    serving_->ending_ = Ending::lost;
    while (true) pause();
  }

  void serve() try {
    start_video();
    serving_ = this;
    if (void* xlib = dlopen("libX11.so.6", RTLD_NOW | RTLD_NOLOAD))
      reinterpret_cast<void* (*)(int (*)(void*))>(dlsym(xlib, "XSetIOErrorHandler"))(lose_display);
    started_.set_value();

    while (!exchange_.closed()) {
      pollfd news{exchange_.news(), POLLIN, 0};
      poll(&news, 1, 10);
      update(exchange_.display());
    }
    SDL(Quit)();
  } catch (const InputError& failure) {
    if (!serving_) return started_.set_exception(std::current_exception());
    notice(failure.what());
    exchange_.close();
  }

  void update(const Display& next) {
    bool has_changed = next.frame_number != display_.frame_number || next.error != display_.error ||
                       next.paused != display_.paused || next.note_number != display_.note_number;
    if (next.note_number != display_.note_number) note_end_ = now() + note_seconds;
    if (note_end_ > 0 && now() > note_end_) {
      note_end_ = 0;
      has_changed = true;
    }
    display_ = next;
    if (!window_ && !has_changed) return;
    if (!window_) open();
    for (SDL_Event event; SDL(PollEvent)(&event);) {
      obey(event);
      has_changed |= event.type == SDL_WINDOWEVENT;
    }
    if (has_changed) paint();
  }

  int panel_height(int width) const {
    return 2 * margin + line_height * (display_.sliders.size() + 1 + wrapped(display_.help, width).size());
  }

  /// As large as the first frame, within reason.
  void open() {
    SDL_Rect desktop{0, 0, 1920, 1080};
    SDL(GetDisplayUsableBounds)(0, &desktop);
    const int width = display_.frame ? display_.frame->width : 3,
              height = display_.frame ? display_.frame->height : 2;
    const double scale = std::min({std::max(1.0, 1.0 * least_width / width), 0.95 * desktop.w / width,
                                   (0.95 * desktop.h - panel_height(least_width)) / height});
    const int whole_width = std::max<int>(scale * width, least_width);
    window_ =
        SDL(CreateWindow)(title_.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, whole_width,
                          std::max<int>(scale * height, 1) + panel_height(whole_width), SDL_WINDOW_RESIZABLE);
    if (!window_) fail();
  }

  void paint() {
    SDL_Surface* surface = SDL(GetWindowSurface)(window_);
    if (!surface) fail();
    const Canvas canvas(surface);
    const int width = surface->w, panel_top = std::max(surface->h - panel_height(width), 1);
    canvas.fill({0, 0, width, surface->h}, night);
    if (const Frame* frame = display_.frame.get()) {
      const double scale = std::min(1.0 * width / frame->width, 1.0 * panel_top / frame->height);
      const int across = std::max(std::lround(scale * frame->width), 1L),
                down = std::max(std::lround(scale * frame->height), 1L);
      picture_ = {(width - across) / 2, (panel_top - down) / 2, across, down};
      canvas.copy(*frame, picture_);
    }

    int y = 0;
    for (const std::string& line : wrapped(display_.error, width)) {
      if (y + line_height > panel_top) break;
      canvas.fill({0, y, width, line_height}, maroon);
      canvas.write(margin, y, line, white);
      y += line_height;
    }
    paint_panel(canvas, width, panel_top + margin);
    SDL(UpdateWindowSurface)(window_);
  }

  void paint_panel(const Canvas& canvas, int width, int y) {
    const int left = margin + label_letters * letter_width;
    tracks_ = {left, y, std::max(width - left - 2 * margin, 1),
               line_height * static_cast<int>(display_.sliders.size())};
    for (const Slider& slider : display_.sliders) {
      const int knob = left + tracks_.w * (slider.value - slider.least) / (slider.most - slider.least);
      canvas.write(margin, y,
                   format("%s %.4g", slider.name.c_str(), slider.value).substr(0, label_letters - 1), white);
      canvas.fill({left, y + line_height / 2 - 2, tracks_.w, 4}, slate);
      canvas.fill({knob - 4, y + 2, 8, line_height - 4}, amber);
      y += line_height;
    }
    const std::string status = concat(display_.paused ? "Paused, " : "", display_.status);
    canvas.write(margin, y, note_end_ > 0 ? display_.note : status, note_end_ > 0 ? amber : white);
    for (const std::string& line : wrapped(display_.help, width))
      canvas.write(margin, y += line_height, line, grey);
  }

  float2 share_of_picture(int x, int y) const { return {1.0f * x / picture_.w, 1.0f * y / picture_.h}; }
  float2 pointer() const { return share_of_picture(mouse_.x - picture_.x, mouse_.y - picture_.y); }

  void obey(const SDL_Event& event) {
    switch (event.type) {
      case SDL_QUIT: return exchange_.close();
      case SDL_KEYDOWN:
        if (event.key.keysym.sym == SDLK_ESCAPE) exchange_.close();
        return;
      case SDL_TEXTINPUT:
        for (const char key : std::string(event.text.text)) exchange_.type(key);
        return;
      case SDL_MOUSEWHEEL: return exchange_.zoom(pointer(), event.wheel.y);
      case SDL_MOUSEBUTTONDOWN:
        mouse_ = {event.button.x, event.button.y};
        if (mouse_.y < tracks_.y) held_ = the_picture;
        if (mouse_.y >= tracks_.y && mouse_.y < tracks_.y + tracks_.h && mouse_.x >= tracks_.x - margin)
          held_ = (mouse_.y - tracks_.y) / line_height;
        return drag({});
      case SDL_MOUSEBUTTONUP: held_ = nothing; return;
      case SDL_MOUSEMOTION: {
        const SDL_Point last = std::exchange(mouse_, {event.motion.x, event.motion.y});
        return drag(share_of_picture(mouse_.x - last.x, mouse_.y - last.y));
      }
      default: return;
    }
  }

  void drag(float2 distance) {
    if (held_ == the_picture) exchange_.drag(pointer(), distance);
    if (held_ < 0) return;
    const Slider& slider = display_.sliders[held_];
    const double value = slider.least + (slider.most - slider.least) * (mouse_.x - tracks_.x) / tracks_.w;
    exchange_.set(slider.name, slider.step * std::round(value / slider.step));
  }

  static constexpr int nothing = -1, the_picture = -2;
  static inline thread_local Window* serving_ = nullptr;

  Exchange& exchange_;
  std::string title_;
  Display display_;
  SDL_Window* window_ = nullptr;
  SDL_Rect picture_{0, 0, 1, 1}, tracks_{};
  SDL_Point mouse_{};
  int held_ = nothing;  // by the mouse: one of those two, or a slider's index
  double note_end_ = 0;
  std::promise<void> started_;
  std::atomic<Ending> ending_ = Ending::none;
  std::thread thread_;
};

}  // namespace
}  // namespace clkit::detail

clkit::detail::Screen* clkit_open_window(clkit::detail::Exchange& exchange, const char* title) {
  return new clkit::detail::Window(exchange, title);
}
