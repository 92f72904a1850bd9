#include <clkit/algo/fft/pass.hpp>

#include <clkit/algo/fft/factors.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>

#include <algorithm>
#include <cmath>

namespace clkit::detail {
namespace {

// RADIX bounds the butterflies of a power of two. A pass transforms lines of at most LONGEST points,
// or LONGEST_STRIDED where those are not next to each other. The files explain their other fields.
// clang-format off
const TuningTable float_table{"fft", "clkit/algo/fft/", {
    {"hopper", "fft_local.cl", "RADIX=16 LONGEST=16384 LONGEST_STRIDED=4096 STRIDED_LINES=4 SMALL_GROUP=128 LARGE_GROUP=1024 AHEAD=64"},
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

/// Element r * span + k - 1 is exp(-2 pi i r k / (span * radix)), for each stage's span and radix.
template <class Complex>
Buffer<Complex> twiddle_table(const Queue& queue, size_t length, const std::vector<size_t>& radices) {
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

}  // namespace

/// What a GPU's kernel is compiled for.
struct PassRunner::Layout {
  size_t length = 2;
  std::vector<size_t> radices = {2};
  size_t items = 1, lines = 1;  // work-items for each line, and lines for each group
  bool strided_in = false, strided_out = false, twisted = false, chirped = false;
};

Pass pass_of(const FftAxis& axis, size_t length, size_t span, const RawBuffer& in, const RawBuffer& out) {
  Pass pass{};
  pass.in_offset = in.offset();
  pass.out_offset = out.offset();
  pass.divisor = span * length == axis.length ? axis.divisor : 1;
  pass.length = length;
  pass.lines = in.size() / length;
  pass.in_stride = axis.length / length * axis.inner;
  pass.out_stride = span * axis.inner;
  pass.inner = axis.inner;
  pass.span = span;
  pass.inverse = axis.inverse;
  return pass;
}

PassRunner::PassRunner(Queue queue, const RawBuffer& data)
    : queue_(std::move(queue)), doubles_(data.type() == element_type<double2>), row_(program_for({})) {}

const TunedProgram& PassRunner::program_for(const Layout& layout) const {
  std::string stages;
  size_t span = 1, points = 0;
  for (const size_t radix : layout.radices) {
    stages += concat("STAGE(", radix, ",", span, ")");
    span *= radix;
    points = std::max(points, divide_up(layout.length / radix, layout.items) * radix);
  }
  return tuned_program(queue_.device(), doubles_ ? double_table : float_table,
                       {{"T", doubles_ ? "double" : "float"},
                        {"LENGTH", layout.length},
                        {"STAGES", stages},
                        {"FIRST_RADIX", layout.radices.front()},
                        {"LAST_RADIX", layout.radices.back()},
                        {"POINTS", points},
                        {"ITEMS", layout.items},
                        {"LINES", layout.lines},
                        {"STRIDED_IN", layout.strided_in},
                        {"STRIDED_OUT", layout.strided_out},
                        {"TWISTED", layout.twisted},
                        {"CHIRPED", layout.chirped}});
}

RawBuffer PassRunner::stage_twiddles(const Layout& layout) const {
  if (doubles_) return twiddle_table<double2>(queue_, layout.length, layout.radices);
  return twiddle_table<float2>(queue_, layout.length, layout.radices);
}

PassRunner::Layout PassRunner::local_layout(const Pass& pass, size_t length) const {
  Layout layout{length};
  layout.strided_in = pass.in_stride > 1;
  layout.strided_out = pass.out_stride > 1;
  layout.twisted = pass.span > 1;
  layout.chirped = length != pass.length;
  // A short line is still shared by several work-items, so that together they read whole sectors.
  const size_t largest_radix = layout.strided_out ? row_["RADIX"] : std::max<size_t>(length / 4, 2);
  layout.radices = radices_of(length, std::min(row_["RADIX"], largest_radix));
  if (layout.radices.size() == 1) layout.strided_out = layout.strided_in;  // one stage has one role

  layout.items = length / layout.radices[0];
  layout.lines = layout.strided_in ? row_["STRIDED_LINES"] : 1;
  while (layout.items > 1 && layout.items * layout.lines > row_["LARGE_GROUP"]) {
    layout.items = divide_up(layout.items, 2);
  }
  while (2 * layout.items * layout.lines <= row_["SMALL_GROUP"]) layout.lines *= 2;
  return layout;
}

template <class... More>
Event PassRunner::run_groups(const Layout& layout, const Pass& pass, const RawBuffer& in,
                             const RawBuffer& out, const More&... more) const {
  const size_t group = layout.items * layout.lines;
  return queue_.run(program_for(layout).kernel("fft_pass"),
                    Range{divide_up(pass.lines, layout.lines) * group}.groups(group), in.whole(), out.whole(),
                    pass, stage_twiddles(layout), more...);
}

std::vector<size_t> PassRunner::lengths_for(const FftAxis& axis) const {
  if (row_.file() == "fft_portable.cl") return radices_of(axis.length, row_["RADIX"]);
  if (axis.length <= longest(axis.inner)) return {axis.length};
  return even_factors(axis.length, row_["LONGEST_STRIDED"]);
}

Event PassRunner::run(const Pass& pass, const RawBuffer& in, const RawBuffer& out) const {
  if (row_.file() == "fft_local.cl") return run_groups(local_layout(pass, pass.length), pass, in, out);
  const Layout layout{pass.length, radices_of(pass.length, row_["RADIX"])};
  if (row_.file() == "fft_portable.cl") {
    const TunedProgram& program = program_for(layout);
    return queue_.run(program.kernel("fft_pass"), cover(pass.lines).groups(program["GROUP"]), in.whole(),
                      out.whole(), pass);
  }

  Pass staged = pass;
  for (size_t stage = 0; stage < layout.radices.size(); ++stage) {
    staged.radices |= uint64_t{layout.radices[stage]} << radix_bits * stage;
  }
  const size_t pieces =
      std::min(divide_up(pass.lines, row_["WIDTH"]), 16 * queue_.device().info().compute_units);
  return queue_.run(row_.kernel("fft_pass"), Range{pieces}.groups(1), in.whole(), out.whole(), staged,
                    stage_twiddles(layout));
}

bool PassRunner::can_chirp(size_t padded, size_t inner) const {
  return row_.file() == "fft_local.cl" && padded <= longest(inner);
}

Event PassRunner::chirp(const Pass& pass, const ChirpFilter& filter, const RawBuffer& in,
                        const RawBuffer& out) const {
  return run_groups(local_layout(pass, filter.taps.size()), pass, in, out, filter.taps, filter.spectrum);
}

}  // namespace clkit::detail
