#include "systems.hpp"

#include <algorithm>
#include <cfloat>

namespace {

using Floats = clkit::Buffer<float>;

/// The systems on the device, and room for their solutions.
struct Problem {
  size_t count, length;
  Floats a, b, c, d, x;
};

/// As in row.h.
struct Row {
  float lower, upper, right;
};

/// The systems are stored `lanes * interleave` together.
clkit::Action thomas(const clkit::Queue& queue, const Problem& p, size_t lanes, size_t interleave) {
  const clkit::Kernel kernel =
      clkit::Program(queue.device(), "thomas.cl", {{"CLKIT_LANES", lanes}}).kernel("thomas");
  const Floats scratch(queue.device(), p.x.size());
  const size_t items = clkit::divide_up(p.count, lanes);
  const clkit::Range range = clkit::cover(items).groups(queue.device().traits().cpu ? 1 : 32);
  return [=] { queue.run(kernel, range, p.a, p.b, p.c, p.d, p.x, scratch, p.length, items, interleave); };
}

clkit::Action cyclic_reduction(const clkit::Queue& queue, const Problem& p) {
  const clkit::Program program(queue.device(), "cyclic.cl");
  const clkit::Buffer<Row> rows(queue.device(), p.x.size());
  const auto level = [=](size_t stride) {
    return clkit::cover(clkit::divide_up(p.length, 2 * stride), p.count).groups(16, 4);
  };
  return [=] {
    queue.run(program.kernel("scale_rows"), clkit::cover(rows.size()), p.a, p.b, p.c, p.d, rows, rows.size());
    size_t stride = 1;
    for (; 2 * stride <= p.length; stride *= 2) {
      queue.run(program.kernel("reduce_level"), level(stride), rows, p.length, p.count, stride);
    }
    for (; stride > 0; stride /= 2) {
      queue.run(program.kernel("solve_level"), level(stride), rows, p.x, p.length, p.count, stride);
    }
  };
}

/// Adds a step that gives each system a group, and each work-item `rows` of its rows.
void add_group_step(clkit::Ladder& ladder, const char* name, const clkit::Queue& queue, const Problem& p,
                    size_t rows) {
  const size_t group = clkit::divide_up(p.length, rows);
  const size_t largest = std::min<size_t>(queue.device().info().max_group_shape[0], 512);
  if (group > largest) {
    ladder.add(name, {}).skip_if(true,
                                 clkit::concat("takes systems of at most ", largest * rows, " equations"));
    return;
  }
  const clkit::Kernel kernel =
      clkit::Program(queue.device(), "parallel.cl", {{"GROUP", group}, {"ROWS", rows}, {"LENGTH", p.length}})
          .kernel("solve_systems");
  const bool fits = group <= kernel.max_group_size() || queue.device().traits().understates_kernel_groups;
  ladder.add(name, [=] { queue.run(kernel, clkit::Range{p.count * group}, p.a, p.b, p.c, p.d, p.x); })
      .skip_if(!fits, clkit::concat("needs groups of ", group, " work-items"));
}

}  // namespace

int main(int argc, char** argv) try {
  // Options
  size_t length = 0;
  clkit::Sample sample(
      argc, argv, "Solves many tridiagonal systems. --size is their number.",
      {clkit::option("length", length, "equations in each; 0 suits the device").between(0, 1e9)});
  const clkit::Queue& queue = sample.queue();
  const clkit::Traits& traits = sample.device().traits();
  if (length == 0) length = sample.suited({37, 256, 512});
  const size_t count =
      sample.size({19, clkit::divide_up(1 << 22, length), clkit::divide_up(1 << 24, length)});
  sample.print(count, " systems of ", length, " equations.");

  // Data, in two layouts. Interleaved, a CPU's lanes or a GPU's neighbouring work-items read side by side.
  const Systems systems = random_systems(count, length, sample.random());
  const auto upload = [&](size_t width) {
    const auto array = [&](const std::vector<float>& values, float padding) {
      return width == 1 ? queue.upload(values) : queue.upload(interleave(values, length, width, padding));
    };
    const Floats x(sample.device(), clkit::round_up(count, width) * length);
    return Problem{
        count, length, array(systems.a, 0), array(systems.b, 1), array(systems.c, 0), array(systems.d, 0), x};
  };
  const size_t lanes = traits.large ? 1 : traits.vector_bytes / sizeof(float);
  const size_t width = traits.cpu || count < 32 ? lanes : 32;
  const Problem plain = upload(1), interleaved = upload(width);

  std::vector<double> expected(systems.size());
  const double start = clkit::now();
  solve_on_host(systems, expected);
  const clkit::Timing host{clkit::now() - start};
  // The systems' condition number is at most 6, and no unknown is above 1.
  const clkit::Tolerance tolerance{16 * FLT_EPSILON};

  // Kernels
  clkit::Ladder ladder(sample);
  ladder.add("thomas", thomas(queue, plain, 1, 1));
  ladder.add("thomas-interleaved", thomas(queue, interleaved, lanes, width / lanes)).check([&] {
    return clkit::compare(deinterleave(queue.download(interleaved.x), count, length, width), expected,
                          tolerance);
  });
  ladder.add("cyclic", cyclic_reduction(queue, plain));
  add_group_step(ladder, "parallel-cyclic", queue, plain, 1);
  add_group_step(ladder, "hybrid", queue, plain, length <= 1024 ? 4 : 8);

  // Check and timing
  ladder.check({plain.x, interleaved.x},
               [&] { return clkit::compare(queue.download(plain.x), expected, tolerance); });
  const clkit::Work work = clkit::Work().items(systems.size(), "rows");
  sample.report("host", work, host);
  ladder.time(clkit::Work(work).bytes(5.0 * plain.x.bytes()));  // four reads and a write
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
