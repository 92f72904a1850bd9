// The launches of an inversion. Small matrices take one kernel. A large one is halved until a band
// of rows is left; the halves update each other by gemm, and a band is eliminated panel by panel.

#include <clkit/algo/invert/elimination.hpp>

#include <clkit/algo/gemm/gemm.hpp>
#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

const char* const folder = "clkit/algo/invert/";
constexpr size_t largest_small = 32;

size_t power_of_two_from(size_t least) {
  size_t power = 1;
  while (power < least) power *= 2;
  return power;
}

Defines with_type(const Inversion& job, Defines defines = {}) {
  defines.insert(defines.end(),
                 {{"T", job.a.type().name()}, {"DOUBLE", job.a.type() == element_type<double>}});
  return defines;
}

const TunedProgram& finishing_program(const Queue& queue, const Inversion& job) {
  static const TuningTable table{"invert-finish",
                                 folder,
                                 {{"cpu", "invert_finish.cl", "GROUP=1 ROWS=16 RUN=256"},
                                  {"portable", "invert_finish.cl", "GROUP=256 ROWS=8 RUN=32"}}};
  return tuned_program(queue.device(), table, with_type(job));
}

Event judge(const Queue& queue, const Inversion& job, const RawBuffer& pivots, const RawBuffer& parts) {
  const TunedProgram& tuned = finishing_program(queue, job);
  const size_t group = tuned["GROUP"];
  return queue.run(tuned.kernel("judge"), Range{divide_up(job.matrices, tuned["RUN"]) * group}.groups(group),
                   job.n, job.matrices, job.a.whole(), job.a.offset(), job.inverse.whole(),
                   job.inverse.offset(), pivots, parts, parts.size() / job.matrices, job.status.whole(),
                   job.status.offset());
}

Event invert_small(const Queue& queue, const Inversion& job) {
  static const TuningTable floats{"invert-small",
                                  folder,
                                  {{"nvidia", "invert_small_lanes.cl", "GROUP=256 COLUMNS=2"},
                                   {"cpu", "invert_small_private.cl", "GROUP=1 RUN=16"},
                                   {"mali", "invert_small_private.cl", "GROUP=16 RUN=1"},
                                   {"gpu", "invert_small_lanes.cl", "GROUP=64 COLUMNS=1"},
                                   {"portable", "invert_small_private.cl", "GROUP=16 RUN=1"}}};
  static const TuningTable doubles = [] {
    TuningTable table{"invert-small-double", folder, floats.rows};
    table.rows[0].fields = "GROUP=128 COLUMNS=1";  // a column takes twice the registers
    return table;
  }();

  const size_t size = power_of_two_from(std::max<size_t>(job.n, 4));
  const bool padded = job.n != size || queue.device().traits().target != Target::nvidia;
  const TunedProgram& tuned =
      tuned_program(queue.device(), job.a.type() == element_type<double> ? doubles : floats,
                    with_type(job, {{"SIZE", size}, {"PADDED", padded}}));
  const size_t items = tuned.file() == "invert_small_lanes.cl" ? job.matrices * (size / tuned["COLUMNS"])
                                                               : divide_up(job.matrices, tuned["RUN"]);
  Workspace workspace(queue);
  const RawBuffer pivots = workspace.take(job.a.type(), job.matrices * job.n);
  queue.run(tuned.kernel("invert_small"), cover(items).groups(tuned["GROUP"]), job.n, job.matrices,
            job.a.whole(), job.a.offset(), job.inverse.whole(), job.inverse.offset(), job.status.whole(),
            job.status.offset(), pivots);
  return judge(queue, job, pivots, pivots.slice(0, 0));
}

struct PanelProgram {
  const TunedProgram& tuned;
  size_t group, rows;
};

PanelProgram panel_program(const Device& device, const Inversion& job) {
  static const TuningTable in_memory{
      "invert",
      folder,
      {{"cpu", "invert_portable.cl", "GROUP=1 PANEL=8 BAND=48 UPDATE_GROUP=1 SPAN=512"},
       {"gpu", "invert_portable.cl", "GROUP=1024 PANEL=8 BAND=128 UPDATE_GROUP=64 SPAN=1"},
       {"portable", "invert_portable.cl", "GROUP=256 PANEL=8 BAND=64 UPDATE_GROUP=16 SPAN=1"}}};
  static const TuningTable in_registers{
      "invert-registers", folder, {{"nvidia", "invert_nvidia.cl", "BAND=1024 UPDATE_GROUP=128 SPAN=1"}}};

  // Half of a multiprocessor's registers hold the panel, so the wider the matrix, the fewer its rows.
  constexpr size_t panel_bytes = 128 * 1024, largest_group = 512, most_rows = 16;
  const size_t width = power_of_two_from(std::max<size_t>(job.n, 64)), group = std::min(width, largest_group);
  const size_t rows = std::min(panel_bytes / job.a.type().size / width, most_rows);
  if (device.traits().target != Target::nvidia || rows < 2) {
    const TunedProgram& tuned = tuned_program(device, in_memory, with_type(job));
    return {tuned, tuned["GROUP"], tuned["PANEL"]};
  }
  return {tuned_program(device, in_registers,
                        with_type(job, {{"GROUP", group}, {"COLUMNS", width / group}, {"PANEL", rows}})),
          group, rows};
}

class Elimination {
 public:
  Elimination(const Queue& queue, const Inversion& job)
      : Elimination(queue, job, panel_program(queue.device(), job)) {}

  Event run() {
    queue_.copy(Buffer<uint32_t>(job_.a), Buffer<uint32_t>(work_));
    queue_.fill(step_of_column_, UINT32_MAX);
    eliminate(0, n_);

    const TunedProgram& finish = finishing_program(queue_, job_);
    const size_t group = finish["GROUP"], groups = divide_up(n_, finish["ROWS"]);
    const RawBuffer parts = workspace_.take(job_.a.type(), job_.matrices * groups);
    queue_.run(finish.kernel("put_in_order"), Range{groups * group, job_.matrices}.groups(group), n_, work_,
               step_of_column_, column_of_step_, job_.a.whole(), job_.a.offset(), job_.inverse.whole(),
               job_.inverse.offset(), parts);
    return judge(queue_, job_, pivots_, parts);
  }

 private:
  Elimination(const Queue& queue, const Inversion& job, const PanelProgram& program)
      : queue_(queue),
        job_(job),
        tuned_(program.tuned),
        n_(job.n),
        group_(program.group),
        panel_(program.rows),
        band_(std::min(tuned_["BAND"], round_up(n_, panel_))),
        workspace_(queue),
        work_(workspace_.take(job.a.type(), job.a.size())),
        pivots_(workspace_.take(job.a.type(), job.matrices * n_)),
        band_factors_(workspace_.take(job.a.type(), job.matrices * band_ * panel_)),
        step_of_column_(workspace_.take<uint32_t>(job.matrices * n_)),
        column_of_step_(workspace_.take<uint32_t>(job.matrices * n_)) {}

  void eliminate(size_t top, size_t end) {
    if (end - top <= band_)
      return tuned_.file() == "invert_nvidia.cl" ? eliminate_in_registers(top, end)
                                                 : eliminate_in_memory(top, end);
    const size_t middle = top + round_up((end - top) / 2, band_);
    eliminate(top, middle);
    update(middle, end, top, middle);
    eliminate(middle, end);
    update(top, middle, middle, end);
  }

  void eliminate_in_registers(size_t band_top, size_t band_end) {
    const size_t panels = divide_up(band_end - band_top, panel_);
    const Range range = Range{panels * group_, job_.matrices}.groups(group_);
    for (size_t panel = 0; panel <= panels; ++panel) {
      queue_.run(tuned_.kernel("advance_band"), range, n_, band_top + panel * panel_, band_top, band_end,
                 work_, step_of_column_, column_of_step_, pivots_);
    }
  }

  void eliminate_in_memory(size_t band_top, size_t band_end) {
    const Kernel eliminate_panel = tuned_.kernel("eliminate_panel"),
                 update_band = tuned_.kernel("update_band");
    const size_t panels = divide_up(band_end - band_top, panel_);
    for (size_t top = band_top; top < band_end; top += panel_) {
      queue_.run(eliminate_panel, Range{group_, job_.matrices}.groups(group_), n_, top, band_top, band_end,
                 work_, step_of_column_, column_of_step_, pivots_, band_factors_);
      if (panels > 1)
        queue_.run(update_band, along_rows(n_, panels), n_, top, band_top, band_end, work_, band_factors_);
    }
  }

  /// Gives rows [top, end) the column operations of the finished steps [first_step, end_step).
  /// The factors go to the output, which is not needed until the end.
  void update(size_t top, size_t end, size_t first_step, size_t end_step) {
    const size_t rows = end - top, steps = end_step - first_step;
    queue_.run(tuned_.kernel("take_factors"), along_rows(steps, rows), n_, top, first_step, steps, work_,
               column_of_step_, job_.inverse.whole(), job_.inverse.offset());

    GemmOptions options;
    options.beta = 1;
    options.sharing_bytes = job_.a.bytes() / 8;
    options.batch = job_.matrices;
    options.stride_a = options.stride_b = options.stride_c = n_ * n_;
    const auto from_row = [&](size_t row) { return work_.slice(row * n_, work_.size() - row * n_); };
    gemm(queue_, rows, n_, steps, job_.inverse, from_row(first_step), from_row(top), options);
  }

  Range along_rows(size_t length, size_t rows) const {
    return cover(divide_up(length, tuned_["SPAN"]), job_.matrices, rows).groups(tuned_["UPDATE_GROUP"]);
  }

  const Queue& queue_;
  const Inversion& job_;
  const TunedProgram& tuned_;
  size_t n_, group_, panel_, band_;
  Workspace workspace_;
  RawBuffer work_, pivots_, band_factors_;
  Buffer<uint32_t> step_of_column_, column_of_step_;
};

}  // namespace

Event invert_matrices(const Queue& queue, const Inversion& job) {
  if (job.n <= largest_small) return invert_small(queue, job);

  // NVIDIA launches at most this many groups in the second dimension.
  constexpr size_t most_at_once = 65535;
  Event last;
  for (size_t first = 0, size = job.n * job.n; first < job.matrices; first += most_at_once) {
    const size_t count = std::min(most_at_once, job.matrices - first);
    const Inversion part{job.n, count, job.a.slice(first * size, count * size),
                         job.inverse.slice(first * size, count * size), job.status.slice(first, count)};
    last = Elimination(queue, part).run();
  }
  return last;
}

}  // namespace clkit::detail
