#pragma once

#include <clkit/clkit.hpp>

#include <algorithm>

/// softmax.cl, with the four numbers that fit it to a device and a length of row.
class Softmax {
 public:
  Softmax(const clkit::Device& device, size_t columns)
      : columns_(columns),
        tile_(tile_for(device.traits(), columns)),
        kernel_(clkit::Program(device, "softmax.cl",
                               {{"TEAM", tile_.team},
                                {"ROWS", tile_.rows},
                                {"CLKIT_LANES", tile_.lanes},
                                {"CLKIT_ITEMS", tile_.items}})
                    .kernel("softmax")) {}

  void operator()(const clkit::Queue& queue, const clkit::Buffer<float>& in,
                  const clkit::Buffer<float>& out) const {
    const size_t rows = in.size() / columns_;
    queue.run(kernel_, clkit::Range{clkit::divide_up(rows, tile_.rows) * tile_.team, tile_.rows}, in, out,
              rows, columns_);
  }

 private:
  struct Tile {
    size_t lanes, team, items, rows;
  };

  static Tile tile_for(const clkit::Traits& traits, size_t columns) {
    const size_t lanes = traits.vector_bytes / sizeof(float), vectors = clkit::divide_up(columns, lanes);
    // A CPU's one work-item keeps its tile on the stack, where the cache holds it.
    if (traits.target == clkit::Target::cpu) return {lanes, 1, std::min(vectors, 16384 / lanes), 1};

    // A GPU's work-item has registers for 8 vectors. A team of 8 reads whole cache lines.
    const size_t most_items = 8, largest_team = traits.nvidia_sm ? 1024 : traits.group_size;
    size_t team = 1;
    while (team < std::min(largest_team, vectors) && (team < 8 || team * most_items < vectors)) team *= 2;
    return {lanes, team, std::min(clkit::divide_up(vectors, team), most_items),
            std::max<size_t>(traits.group_size / team, 1)};
  }

  size_t columns_;
  Tile tile_;
  clkit::Kernel kernel_;
};
