#include "layout.hpp"

#include <clkit/base/text.hpp>

#include <algorithm>

using clkit::concat;

Length height_of(const Layout& layout) {
  Length height = 0;
  for (const Placement& place : layout) height = std::max(height, place.y + place.height);
  return height;
}

clkit::Verdict verify(const Job& job, const Layout& layout) {
  if (layout.size() != job.parts.size())
    return {false, concat(layout.size(), " of ", job.parts.size(), " parts placed")};

  std::vector<bool> placed(job.parts.size());
  for (auto a = layout.begin(); a != layout.end(); ++a) {
    const Part& part = job.parts.at(a->part);
    const bool upright = a->width == part.width && a->height == part.height;
    const bool turned = a->width == part.height && a->height == part.width;
    if (placed[a->part]) return {false, part.name + " is placed twice"};
    if (!upright && !(turned && job.rotate)) return {false, part.name + " has the wrong size"};
    if (a->x < 0 || a->y < 0 || a->x + a->width > job.width)
      return {false, part.name + " lies off the strip"};
    placed[a->part] = true;

    for (auto b = layout.begin(); b != a; ++b) {
      const Length across = std::max(a->x - b->x - b->width, b->x - a->x - a->width);
      const Length along = std::max(a->y - b->y - b->height, b->y - a->y - a->height);
      if (std::max(across, along) < job.kerf)
        return {false, concat(part.name, " overlaps ", job.parts[b->part].name)};
    }
  }
  return {true, concat("each of ", layout.size(), " parts placed once, with no overlap")};
}
