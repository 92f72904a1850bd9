// A transform of a smooth length, as Stockham passes over memory. fft_pass.h describes a pass.

#include <clkit/algo/fft/axis.hpp>
#include <clkit/algo/fft/factors.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/tuning.hpp>
#include <clkit/runtime/workspace.hpp>

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

// RADIX bounds the butterflies of a power of two. A pass transforms lines of at most LONGEST points,
// or LONGEST_STRIDED where those are not next to each other. The files explain their other fields.
// clang-format off
const TuningTable float_table{"fft", "clkit/algo/fft/", {
    {"hopper", "fft_local.cl", "RADIX=16 LONGEST=16384 LONGEST_STRIDED=4096 STRIDED_LINES=4 SMALL_GROUP=128 LARGE_GROUP=1024"},
    {"nvidia", "fft_local.cl", "RADIX=16 LONGEST=4096 LONGEST_STRIDED=512 STRIDED_LINES=8 SMALL_GROUP=128 LARGE_GROUP=512"},
    {"avx512", "fft_cpu.cl", "RADIX=8 LONGEST=4096 LONGEST_STRIDED=2048 WIDTH=16"},
    {"avx2", "fft_cpu.cl", "RADIX=4 LONGEST=2048 LONGEST_STRIDED=2048 WIDTH=8"},
    {"cpu", "fft_cpu.cl", "RADIX=8 LONGEST=2048 LONGEST_STRIDED=2048 WIDTH=4"},
    {"cpu", "fft_cpu.cl", "RADIX=8 LONGEST=512 LONGEST_STRIDED=512 WIDTH=4"},
    {"mali", "fft_portable.cl", "RADIX=4 GROUP=64"},
    {"gpu", "fft_local.cl", "RADIX=16 LONGEST=1024 LONGEST_STRIDED=128 STRIDED_LINES=8 SMALL_GROUP=64 LARGE_GROUP=64"},
    {"portable", "fft_portable.cl", "RADIX=8 GROUP=64"}}};
const TuningTable double_table{"fft-double", "clkit/algo/fft/", {
    {"hopper", "fft_local.cl", "RADIX=16 LONGEST=8192 LONGEST_STRIDED=2048 STRIDED_LINES=4 SMALL_GROUP=128 LARGE_GROUP=512"},
    {"nvidia", "fft_local.cl", "RADIX=8 LONGEST=2048 LONGEST_STRIDED=512 STRIDED_LINES=4 SMALL_GROUP=128 LARGE_GROUP=512"},
    {"avx512", "fft_cpu.cl", "RADIX=8 LONGEST=4096 LONGEST_STRIDED=2048 WIDTH=8"},
    {"avx2", "fft_cpu.cl", "RADIX=4 LONGEST=2048 LONGEST_STRIDED=2048 WIDTH=4"},
    {"cpu", "fft_cpu.cl", "RADIX=8 LONGEST=256 LONGEST_STRIDED=256 WIDTH=4"},
    {"portable", "fft_portable.cl", "RADIX=4 GROUP=64"}}};
// clang-format on

constexpr size_t radix_bits = 6;

/// As in fft_pass.h.
struct Pass {
  uint64_t in_offset, out_offset;
  uint64_t length, lines, in_stride, out_stride, inner, span;
  uint64_t radices, inverse, divisor;
};

/// What a GPU's kernel is compiled for.
struct Layout {
  size_t length = 2;
  std::vector<size_t> radices = {2};
  size_t items = 1, lines = 1;  // work-items for each line, and lines for each group
  bool strided_in = false, strided_out = false, twisted = false;
};

const TunedProgram& program_for(const Device& device, const RawBuffer& data, const Layout& layout = {}) {
  std::string stages;
  size_t span = 1, points = 0;
  for (const size_t radix : layout.radices) {
    stages += concat("STAGE(", radix, ",", span, ")");
    span *= radix;
    points = std::max(points, divide_up(layout.length / radix, layout.items) * radix);
  }
  return tuned_program(device, data.type() == element_type<double2> ? double_table : float_table,
                       {{"T", real_type_of(data)},
                        {"LENGTH", layout.length},
                        {"STAGES", stages},
                        {"FIRST_RADIX", layout.radices[0]},
                        {"POINTS", points},
                        {"ITEMS", layout.items},
                        {"LINES", layout.lines},
                        {"STRIDED_IN", layout.strided_in},
                        {"STRIDED_OUT", layout.strided_out},
                        {"TWISTED", layout.twisted}});
}

/// Element r * span + k - 1 is exp(-2 pi i r k / (span * radix)), for each stage's span and radix.
template <class Complex>
Buffer<Complex> stage_twiddles(const Queue& queue, size_t length, const std::vector<size_t>& radices) {
  const std::string key = concat("fft ", element_type<Complex>.name(), " ", join(radices));
  return Workspace(queue).keep<Complex>(key, length - 1, [&](const Buffer<Complex>& buffer) {
    std::vector<Complex> table(length - 1);
    size_t span = 1;
    for (const size_t radix : radices) {
      for (size_t i = span; i < span * radix; ++i) {
        const size_t r = i / span, k = i % span;
        const long double angle = -2 * std::acos(-1.0L) * (r * k) / (span * radix);
        table[i - 1].x = std::cos(angle);
        table[i - 1].y = std::sin(angle);
      }
      span *= radix;
    }
    queue.write(table, buffer);
  });
}

RawBuffer stage_twiddles(const Queue& queue, const RawBuffer& data, const Layout& layout) {
  if (data.type() == element_type<double2>)
    return stage_twiddles<double2>(queue, layout.length, layout.radices);
  return stage_twiddles<float2>(queue, layout.length, layout.radices);
}

Event run_portable(const Queue& queue, const Pass& pass, const RawBuffer& in, const RawBuffer& out) {
  const TunedProgram& program = program_for(queue.device(), in, {size_t(pass.length), {size_t(pass.length)}});
  return queue.run(program.kernel("fft_pass"), cover(pass.lines).groups(program["GROUP"]), in, out, pass);
}

Event run_on_cpu(const Queue& queue, const TunedProgram& row, Pass pass, const RawBuffer& in,
                 const RawBuffer& out) {
  const Layout layout{size_t(pass.length), radices_of(pass.length, row["RADIX"])};
  for (size_t stage = 0; stage < layout.radices.size(); ++stage) {
    pass.radices |= uint64_t{layout.radices[stage]} << radix_bits * stage;
  }
  const size_t pieces =
      std::min(divide_up(pass.lines, row["WIDTH"]), 16 * queue.device().info().compute_units);
  return queue.run(row.kernel("fft_pass"), Range{pieces}.groups(1), in, out, pass,
                   stage_twiddles(queue, in, layout));
}

Event run_in_local_memory(const Queue& queue, const TunedProgram& row, const Pass& pass, const RawBuffer& in,
                          const RawBuffer& out) {
  Layout layout{size_t(pass.length)};
  layout.strided_in = pass.in_stride > 1;
  layout.strided_out = pass.out_stride > 1;
  layout.twisted = pass.span > 1;
  // A short line is still shared by several work-items, so that together they read whole sectors.
  const size_t largest_radix = layout.strided_out ? row["RADIX"] : std::max<size_t>(layout.length / 4, 2);
  layout.radices = radices_of(layout.length, std::min(row["RADIX"], largest_radix));

  layout.items = layout.length / layout.radices[0];
  layout.lines = layout.strided_in ? row["STRIDED_LINES"] : 1;
  while (layout.items > 1 && layout.items * layout.lines > row["LARGE_GROUP"]) {
    layout.items = divide_up(layout.items, 2);
  }
  while (2 * layout.items * layout.lines <= row["SMALL_GROUP"]) layout.lines *= 2;

  const size_t group = layout.items * layout.lines;
  return queue.run(program_for(queue.device(), in, layout).kernel("fft_pass"),
                   Range{divide_up(pass.lines, layout.lines) * group}.groups(group), in, out, pass,
                   stage_twiddles(queue, in, layout));
}

Event run_pass(const Queue& queue, const TunedProgram& row, const Pass& pass, const RawBuffer& in,
               const RawBuffer& out) {
  if (row.file() == "fft_portable.cl") return run_portable(queue, pass, in.whole(), out.whole());
  if (row.file() == "fft_cpu.cl") return run_on_cpu(queue, row, pass, in.whole(), out.whole());
  return run_in_local_memory(queue, row, pass, in.whole(), out.whole());
}

std::vector<size_t> pass_lengths(const TunedProgram& row, const FftAxis& axis) {
  if (row.file() == "fft_portable.cl") return radices_of(axis.length, row["RADIX"]);
  if (axis.inner == 1 && axis.length <= row["LONGEST"]) return {axis.length};
  return even_factors(axis.length, row["LONGEST_STRIDED"]);
}

}  // namespace

Event transform_in_passes(const Queue& queue, const FftAxis& axis, const RawBuffer& in,
                          const RawBuffer& out) {
  const TunedProgram& row = program_for(queue.device(), in);
  const std::vector<size_t> lengths = pass_lengths(row, axis);

  // Only the last pass can work in place. The others go to and fro between `out` and the scratch.
  Workspace workspace(queue);
  const bool needs_scratch = lengths.size() > (in.overlaps(out) ? 1 : 2);
  const RawBuffer scratch =
      needs_scratch ? workspace.take<uint8_t>(in.bytes()).RawBuffer::as(in.type()) : out;

  Event done;
  const RawBuffer* from = &in;
  size_t span = 1;
  for (const size_t length : lengths) {
    const bool last = span * length == axis.length;
    const RawBuffer* to = !last && from->overlaps(out) ? &scratch : &out;
    const Pass pass{from->offset(),
                    to->offset(),
                    length,
                    in.size() / length,
                    axis.length / length * axis.inner,
                    span * axis.inner,
                    axis.inner,
                    span,
                    0,
                    axis.inverse,
                    last ? axis.divisor : 1};
    done = run_pass(queue, row, pass, *from, *to);
    from = to;
    span *= length;
  }
  return done;
}

}  // namespace clkit::detail
