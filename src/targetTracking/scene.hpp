#pragma once

#include "box.hpp"
#include "sequence.hpp"

/// A patterned ball on a known path. It grows and shrinks, passes behind a pillar and through a
/// shadow, while the light flickers and the sensor adds noise.
class Scene : public Sequence {
 public:
  Scene(size_t width, size_t frames, uint64_t seed);

  std::optional<clkit::Picture> next() override;
  size_t estimated_size() const override { return frames_; }
  Box truth(size_t index) const;

 private:
  void draw_ball(const Box& box, clkit::Picture& picture) const;
  void draw_pillar(clkit::Picture& picture) const;
  void expose(size_t index, clkit::Picture& picture) const;

  clkit::Picture background_;
  size_t frames_, done_ = 0;
  uint64_t seed_;
  std::vector<float> noise_;
};
