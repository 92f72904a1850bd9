// Shows a program's pictures while it runs, in a window or in the browser. A project says `USES := window`.
// docs/live.md describes it.
#pragma once

#include <clkit/sample/camera.hpp>
#include <clkit/sample/pictures.hpp>

// make gives the project's folder, from the one that holds bin/.
#ifndef CLKIT_PROJECT_FOLDER
#define CLKIT_PROJECT_FOLDER nullptr
#endif

namespace clkit {

class Planes;

/// Where a picture lies on the device. Its values are bytes, or floats from 0 to 255. Alpha is not shown.
struct Pixels {
  /// Rows from the top, without padding. A uint or a uchar4 is a pixel of four bytes: red, green, blue,
  /// alpha.
  Pixels(const RawBuffer& values, size_t width, size_t height, size_t channels = 4);
  Pixels(const PictureBuffer& picture);
  Pixels(const RawBuffer& values, const Planes& planes);

  /// Waits for the queue, and copies it to the host as RGB.
  Picture download(const Queue& queue) const;

  RawBuffer values;
  size_t width, height, channels;
  size_t column_step, row_step, channel_step;  // in bytes or floats
};

/// Runs a scene for as long as someone watches it, and swaps its kernels in when their files are saved.
///
///     clkit::Viewer viewer;
///     clkit::Sample sample(argc, argv, "What it does.", viewer.options());
///     ...
///     if (viewer.wanted()) return viewer.run(sample, "What the mouse does.", draw, advance, restart);
class Viewer {
 public:
  explicit Viewer(const char* project_folder = CLKIT_PROJECT_FOLDER);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer();

  /// The program's own, and then --window.
  std::vector<Option> options(std::vector<Option> own = {});
  /// Whether --window or the browser has asked for a live run.
  bool wanted() const;
  /// The usual default sizes, or in a live run these, which should keep it smooth.
  Sizes sizes(Sizes usual, size_t small = 960, size_t large = 1920) const {
    return wanted() ? Sizes{usual.quick, small, large} : usual;
  }

  /// Lets the user change a number between frames: slider(option("gain", gain, "help").between(0, 2)).
  void slider(const Option& option);

  /// Calls `advance` and `draw` for each frame, at most 60 times a second, but `restart` in place of
  /// `advance` for the first and after a reset. While it is paused, or has no `advance`, it draws only after
  /// a change. Returns the exit status.
  int run(Sample& sample, const std::string& help, const Action& draw, const Action& advance = {},
          const Action& restart = {});

  /// What the user has done since the last frame.
  const Input& input() const;

  /// `draw` ends with one of these. They wait for the sample's queue, and never for the screen.
  void show(const Pixels& picture);
  /// The user may move and magnify the picture.
  void inspect(const Pixels& picture);
  /// The same, with a slider that uncovers `before`, which must have the same size and layout.
  void compare(const Pixels& before, const Pixels& after);

 private:
  class Session;
  Session& session() const;

  const char* project_folder_;
  bool window_ = false;
  std::vector<Option> options_, sliders_;
  Session* session_ = nullptr;  // during run()
};

}  // namespace clkit
