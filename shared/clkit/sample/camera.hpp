// What a Viewer's user does, and two ways to look at a scene that follow it.
#pragma once

#include <clkit/base/vector_types.hpp>

#include <string>

namespace clkit {

/// Places are in fractions of the picture's width and height, from its top left corner.
struct Input {
  float2 pointer{0.5f, 0.5f};  // where it was last dragged or scrolled
  float2 drag{};               // how far it has moved with the button down
  bool dragged = false;        // also by a press that has not moved
  float zoom = 0;              // notches of the wheel; positive is inwards
  std::string keys;            // typed, other than the Viewer's own
  bool reset = false;          // also for the first frame
  bool changed = false;        // by any of these, a slider or a saved kernel
};

/// The part of a flat picture that is in view, in fractions of the whole.
struct Pan {
  /// A drag moves it, and the wheel magnifies it around the pointer.
  void follow(const Input& input);

  double left = 0, top = 0, size = 1;
};

/// As in <clkit/cl/camera.h>. Each row takes a point (x, y, z, 1) to a distance in pixels.
struct Camera {
  float4 right, down, nearer;
  float scale;  // pixels for each unit of length
  int32_t width, height;
};

/// A place on a sphere around a scene whose y axis points up. At 0 and 0 it looks along -z.
class Orbit {
 public:
  explicit Orbit(float first_turn = 0, float first_rise = 0)
      : turn(first_turn), rise(first_rise), first_{first_turn, first_rise} {}

  /// A drag turns the scene, and the wheel magnifies it.
  void follow(const Input& input);
  /// The same, for a scene that has its own use for drags.
  void magnify(const Input& input);
  /// Without perspective. Before any zoom, the picture is `span` units high around `middle`.
  Camera camera(float3 middle, float span, size_t width, size_t height) const;

  float turn, rise;  // in radians: to the right, and above the horizon
  float zoom = 1;

 private:
  float2 first_;
};

}  // namespace clkit
