#include <clkit/sample/peaks.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/progress.hpp>
#include <clkit/runtime/program.hpp>
#include <clkit/runtime/trace/timeline.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace clkit {
namespace {

constexpr size_t chains = 12, steps = 32;
constexpr double beyond_noise = 1.2;

/// How the kernels are laid out on this device.
struct Layout {
  explicit Layout(const Device& device)
      : cpu(device.traits().cpu),
        vector_bytes(device.traits().vector_bytes),
        run(cpu ? 4096 : 2),
        group(cpu ? 1 : device.traits().group_size) {}

  bool cpu;
  size_t vector_bytes, run, group;
};

// CPUs and older Malis need explicit vectors, and other GPUs lose nothing by them but registers.
template <class Real>
size_t lanes(const Device& device) {
  return device.traits().large ? 1 : device.traits().vector_bytes / sizeof(Real);
}

template <class Real>
Program compile(const Device& device, const Layout& layout) {
  const std::string scalar = element_type<Real>.name();
  return Program(device, "clkit/sample/device_peaks.cl",
                 {{"VECTOR", concat("float", layout.vector_bytes / sizeof(float))},
                  {"SCALAR", scalar},
                  {"REAL", lanes<Real>(device) == 1 ? scalar : concat(scalar, lanes<Real>(device))},
                  {"RUN", layout.run},
                  {"CHAINS", chains},
                  {"STEPS", steps}});
}

// The best of several, since a peak is what the device does when nothing disturbs it.
double best_seconds(const Queue& queue, const Action& run) {
  double best = INFINITY;
  for (int attempt = 0; attempt < 5; ++attempt) best = std::min(best, measure(queue, run, 1).seconds);
  return best;
}

double measure_bandwidth(const Queue& queue, const Program& program, const Layout& layout) {
  const DeviceInfo& info = queue.device().info();
  const uint64_t wanted = queue.device().traits().large ? 2u << 30 : 256u << 20;  // well beyond the caches
  const size_t bytes = std::min({wanted, info.max_allocation, info.global_memory / 8}) >> 20 << 20;
  const Buffer<float> from(queue.device(), bytes / sizeof(float)), to(queue.device(), from.size());
  queue.fill(from, 1);

  const Range range = Range{bytes / layout.vector_bytes / layout.run}.groups(layout.group);
  const double copy = best_seconds(queue, [&] { queue.run(program.kernel("copy"), range, from, to); });
  const double read = best_seconds(queue, [&] { queue.run(program.kernel("read_all"), range, from, to); });
  const Range half = Range{range.items()[0] / 2}.groups(layout.group);
  const double add = best_seconds(queue, [&] { queue.run(program.kernel("add_halves"), half, from, to); });
  return std::max({2.0 * bytes / copy, bytes / read, 1.5 * bytes / add});
}

template <class Real>
double measure_flops(const Queue& queue, const Program& program, const Layout& layout) {
  const Kernel kernel = program.kernel("multiply_add");
  const size_t items = queue.device().info().compute_units * (layout.cpu ? 16 : 4096);
  const Buffer<Real> out(queue.device(), items * lanes<Real>(queue.device()));

  // Grows until a launch is long enough to time.
  for (int rounds = 1;; rounds *= 4) {
    const auto run = [&] {
      queue.run(kernel, Range{items}.groups(std::min(layout.group, kernel.max_group_size())), out, 0.5, 1,
                rounds);
    };
    if (measure(queue, run, 1).seconds > 5e-3)
      return 2.0 * out.size() * rounds * chains * steps / best_seconds(queue, run);
  }
}

std::string cache_file(const Device& device) {
  const DeviceInfo& info = device.info();
  const uint64_t key = hash_text(concat(info.name, info.platform, info.driver, info.compute_units));
  return concat(cache_folder(), "peaks-", key, ".txt");
}

std::optional<Peaks> recall(const Device& device) {
  if (!is_file(cache_file(device))) return std::nullopt;
  Peaks stored;
  char end = 0;
  const int found = std::sscanf(read_file(cache_file(device)).c_str(),
                                "clkit-peaks 1 bandwidth %lf fp32 %lf fp64 %lf %c excused %lf",
                                &stored.bandwidth, &stored.fp32, &stored.fp64, &end, &stored.excused);
  const bool sound = found >= 4 && end == '#' && stored.bandwidth > 0 && stored.fp32 > 0 &&
                     stored.fp64 >= 0 && stored.excused >= 1 &&
                     std::isfinite(stored.bandwidth + stored.fp32 + stored.fp64);
  return sound ? std::optional(stored) : std::nullopt;
}

Peaks remember(const Device& device, const Peaks& measured) {
  try {
    make_folder(cache_folder());
    write_file(
        cache_file(device),
        format("clkit-peaks 1\nbandwidth %.0f\nfp32 %.0f\nfp64 %.0f\n# excused %.2f\n# %s\n",
               measured.bandwidth, measured.fp32, measured.fp64, measured.excused, device.name().c_str()));
  } catch (const InputError& failure) {
    notice(concat("the device's peaks will be measured again next time: ", failure.what()));
  }
  return measured;
}

Peaks measure_all(const Device& device) {
  const detail::Untraced untraced;  // these kernels would outweigh the program's own
  const Queue queue(device);
  const Layout layout(device);
  const Program single = compile<float>(device, layout);
  Progress progress("measuring the device's peaks", 3);

  Peaks measured;
  measured.bandwidth = measure_bandwidth(queue, single, layout);
  progress.update(1);
  measured.fp32 = measure_flops<float>(queue, single, layout);
  progress.update(2);
  if (device.info().has_fp64)
    measured.fp64 = measure_flops<double>(queue, compile<double>(device, layout), layout);
  return measured;
}

}  // namespace

double Peaks::share(const Work& work, double seconds) const {
  return std::max(memory_seconds(work), arithmetic_seconds(work)) / std::max(seconds, 1e-12);
}

Peaks measure_peaks(const Device& device) { return remember(device, measure_all(device)); }

Peaks review_peaks(const Device& device, const Peaks& known, const Work& work, double seconds) {
  if (known.share(work, seconds) <= beyond_noise * known.excused) return known;
  const Peaks fresh = measure_all(device);
  Peaks best{std::max(known.bandwidth, fresh.bandwidth), std::max(known.fp32, fresh.fp32),
             std::max(known.fp64, fresh.fp64)};
  best.excused = std::max(1.0, best.share(work, seconds));
  return remember(device, best);
}

Peaks peaks(const Device& device) {
  try {
    if (const std::optional<Peaks> stored = recall(device)) return *stored;
  } catch (const InputError&) {
    // An unreadable file is as good as none.
  }
  return measure_peaks(device);
}

}  // namespace clkit
