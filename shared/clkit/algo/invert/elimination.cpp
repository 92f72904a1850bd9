// The launches of an inversion. Small matrices take one kernel. A large one is halved until a band
// of rows is left; the halves update each other by gemm, and a band is eliminated panel by panel.

#include <clkit/algo/invert/elimination.hpp>

#include <clkit/algo/gemm/gemm.hpp>
#include <clkit/array/map.hpp>
#include <clkit/array/short_launches.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/kernel_table.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

using Table = KernelTable<Inversion>;
const char* const folder = "clkit/algo/invert/";
constexpr size_t largest_small = 32;
// One group does it, in n^3 steps.
constexpr size_t largest_to_retry = 255;

/// As in pivoting.h.
struct Places {
  uint64_t start, matrix, row;
};

Places places_of(const RawView& view) {
  return {view.buffer.offset(), view.layout.strides[0], view.layout.strides[1]};
}

/// The least power of two that holds n, from `least` on.
size_t padded(size_t n, size_t least) { return least >= n ? least : padded(n, 2 * least); }

/// The kernels of invert_finish.cl.
class Finish {
 public:
  Finish(const Queue& queue, const Inversion& job, const RawBuffer& pivots)
      : queue_(queue),
        job_(job),
        tuned_(tuned_program(queue.device(), table(), {{"T", job.a.type().name()}})),
        workspace_(queue),
        pivots_(pivots),
        probes_(workspace_.take(job.a.type(), job.matrices * 3 * job.n)) {}

  /// A group takes its suspects in turn, so it gets many matrices only if there would be very many groups.
  Event after_small() {
    const size_t share = job_.matrices / (16 * queue_.device().info().compute_units);
    return retry_and_judge(std::min(std::max<size_t>(share, 32), tuned_["RUN"]));
  }

  Event after_blocks(const RawBuffer& work, const RawBuffer& step_of_column,
                     const RawBuffer& column_of_step) {
    const size_t n = job_.n, groups = divide_up(n, tuned_["ROWS"]);
    const Range by_rows = in_groups(tuned_, groups, job_.matrices);
    const RawBuffer measures = workspace_.take(job_.a.type(), job_.matrices * groups * 3);
    run("put_in_order", by_rows, work, step_of_column, column_of_step, pivots_, measures);
    queue_.run(tuned_.kernel("screen"), in_groups(tuned_, job_.matrices), n, measures, groups, pivots_,
               probes_, job_.status.whole(), job_.status.offset());
    if (n <= largest_to_retry) return retry_and_judge(1);
    // The larger the matrix, the more rounds are worth their launches. judge does any that are left.
    for (size_t half = 0; half < 2 * std::min(tuned_["ROUNDS"], n / 256); ++half)
      run("advance_probe", by_rows, half % 2, probes_, job_.status.whole(), job_.status.offset());
    return judge(1, true);
  }

 private:
  static const TuningTable& table() {
    static const TuningTable rows{"invert-finish",
                                  folder,
                                  {{"cpu", "invert_finish.cl", "GROUP=1 ROWS=16 RUN=256 ROUNDS=0"},
                                   {"portable", "invert_finish.cl", "GROUP=256 ROWS=8 RUN=256 ROUNDS=8"}}};
    return rows;
  }

  template <class... More>
  Event run(const char* kernel, const Range& range, const More&... more) const {
    return queue_.run(tuned_.kernel(kernel), range, job_.n, job_.a.buffer.whole(), places_of(job_.a),
                      job_.inverse.buffer.whole(), places_of(job_.inverse), more...);
  }

  Event retry_and_judge(size_t each) const {
    run("retry", in_groups(tuned_, divide_up(job_.matrices, each)), job_.matrices, each, probes_,
        job_.status.whole(), job_.status.offset());
    return judge(each, false);
  }

  Event judge(size_t each, uint32_t is_screened) const {
    return run("judge", in_groups(tuned_, divide_up(job_.matrices, each)), job_.matrices, each, is_screened,
               pivots_, probes_, job_.status.whole(), job_.status.offset());
  }

  const Queue& queue_;
  const Inversion& job_;
  const TunedProgram& tuned_;
  Workspace workspace_;
  RawBuffer pivots_, probes_;
};

/// Launches cost most there, and so few matrices leave registers to spare.
bool judges_at_once(const Device& device, const Inversion& job) {
  return device.traits().nvidia_sm > 0 && job.a.size() <= (size_t{1} << 13) * device.info().compute_units;
}

Event launch_small(const Queue& queue, const TunedProgram& tuned, const Inversion& job, size_t items,
                   bool judges) {
  Workspace workspace(queue);
  const RawBuffer pivots = workspace.take(job.a.type(), job.matrices * job.n * (judges ? 4 : 1));
  Event event = queue.run(tuned.kernel("invert_small"), cover(items).groups(tuned.group()), job.n,
                          job.matrices, job.a.buffer.whole(), places_of(job.a), job.inverse.buffer.whole(),
                          places_of(job.inverse), job.status.whole(), job.status.offset(), pivots);
  return judges ? event : Finish(queue, job, pivots).after_small();
}

Event by_teams(const Queue& queue, const TunedProgram& tuned, const Inversion& job) {
  return launch_small(queue, tuned, job, job.matrices * (padded(job.n, 4) / tuned["COLUMNS"]),
                      judges_at_once(queue.device(), job));
}

Event by_work_items(const Queue& queue, const TunedProgram& tuned, const Inversion& job) {
  return launch_small(queue, tuned, job, divide_up(job.matrices, tuned["RUN"]), false);
}

Table small_table(const char* name, const char* on_nvidia) {
  const Table::File teams{"invert_small_lanes.cl", by_teams}, alone{"invert_small_private.cl", by_work_items};
  return {name,
          folder,
          {{"nvidia", teams, on_nvidia},
           {"cpu", alone, "GROUP=1 RUN=16"},
           {"mali", alone, "GROUP=16 RUN=1"},
           {"gpu", teams, "GROUP=64 COLUMNS=1"},
           {"portable", alone, "GROUP=16 RUN=1"}}};
}

Event invert_small(const Queue& queue, const Inversion& job) {
  // A column of doubles takes twice the registers.
  static const Table floats = small_table("invert-small", "GROUP=256 COLUMNS=2"),
                     doubles = small_table("invert-small-double", "GROUP=128 COLUMNS=1");
  const size_t size = padded(job.n, 4);
  const bool is_full = queue.device().traits().nvidia_sm > 0 && job.n == size &&
                       places_of(job.a).row == size && places_of(job.inverse).row == size;
  return (job.a.type() == element_type<double> ? doubles : floats)
      .run(queue, job,
           {{"T", job.a.type().name()},
            {"SIZE", size},
            {"FULL", is_full},
            {"JUDGES", judges_at_once(queue.device(), job)}});
}

/// What the two ways to eliminate a band share.
struct Blocks {
  const Queue& queue;
  const TunedProgram& tuned;
  const Inversion& job;
  size_t panel;

  size_t n = job.n, band = std::min(tuned["BAND"], round_up(n, panel));
  Workspace workspace{queue};
  RawBuffer work = workspace.take(job.a.type(), job.a.size());
  RawBuffer pivots = workspace.take(job.a.type(), job.matrices* n);
  Buffer<uint32_t> step_of_column = workspace.take<uint32_t>(job.matrices * n);
  Buffer<uint32_t> column_of_step = workspace.take<uint32_t>(job.matrices * n);

  template <class EliminateBand>
  Event invert(const EliminateBand& eliminate_band) const {
    copy(queue, job.a, work);
    queue.fill(step_of_column, UINT32_MAX);
    eliminate(0, n, eliminate_band);
    return Finish(queue, job, pivots).after_blocks(work, step_of_column, column_of_step);
  }

  template <class EliminateBand>
  void eliminate(size_t top, size_t end, const EliminateBand& eliminate_band) const {
    if (end - top <= band) return eliminate_band(top, end, divide_up(end - top, panel));
    const size_t middle = top + round_up((end - top) / 2, band);
    eliminate(top, middle, eliminate_band);
    update(middle, end, top, middle);
    eliminate(middle, end, eliminate_band);
    update(top, middle, middle, end);
  }

  /// Gives rows [top, end) the column operations of the finished steps [first_step, end_step).
  /// The factors go to the output, which is not needed until the end.
  void update(size_t top, size_t end, size_t first_step, size_t end_step) const {
    const size_t rows = end - top, steps = end_step - first_step;
    std::vector<size_t> strides = job.inverse.layout.strides;
    if (strides[1] == n) strides[1] = steps;
    const RawView factors = job.inverse.with(Layout({job.matrices, rows, steps}, strides));
    queue.run(tuned.kernel("take_factors"), along_rows(steps, rows), n, top, first_step, steps, work,
              column_of_step, factors.buffer.whole(), places_of(factors));

    GemmOptions options;
    options.beta = 1;
    options.sharing_bytes = work.bytes() / 8;
    const RawView all(work, Layout(job.a.shape()));
    gemm(queue, factors, all.sliced(1, first_step, end_step), all.sliced(1, top, end), options);
  }

  Range along_rows(size_t length, size_t rows) const {
    return cover(divide_up(length, tuned["SPAN"]), job.matrices, rows).groups(tuned["UPDATE_GROUP"]);
  }
};

/// Half of a multiprocessor's registers hold a panel, so the wider the matrix, the fewer its rows.
struct HeldPanel {
  explicit HeldPanel(const Inversion& job)
      : width(padded(job.n, 64)),
        group(std::min<size_t>(width, 512)),
        rows(std::min<size_t>((128 << 10) / job.a.type().size / width, 16)) {}

  size_t width, group, rows;
};

bool panel_fits_registers(const Device& device, const Inversion& job) {
  return device.traits().nvidia_sm > 0 && HeldPanel(job).rows >= 2;
}

Event in_registers(const Queue& queue, const TunedProgram& tuned, const Inversion& job) {
  const HeldPanel held(job);
  const Blocks blocks{queue, tuned, job, held.rows};
  return blocks.invert([&](size_t band_top, size_t band_end, size_t panels) {
    for (size_t panel = 0; panel <= panels; ++panel) {
      queue.run(tuned.kernel("advance_band"), Range{panels * held.group, job.matrices}.groups(held.group),
                job.n, band_top + panel * held.rows, band_top, band_end, blocks.work, blocks.step_of_column,
                blocks.column_of_step, blocks.pivots);
    }
  });
}

Event in_memory(const Queue& queue, const TunedProgram& tuned, const Inversion& job) {
  Blocks blocks{queue, tuned, job, tuned["PANEL"]};
  const RawBuffer factors = blocks.workspace.take(job.a.type(), job.matrices * blocks.band * blocks.panel);
  // Sharing out a narrow band would cost a CPU more in launches than it saves.
  const bool is_one_cores_work = job.n <= 512 || job.matrices >= queue.device().info().compute_units;
  if (tuned.group() == 1 && tuned["SPAN"] > 1 && is_one_cores_work) {
    return blocks.invert([&](size_t band_top, size_t band_end, size_t) {
      queue.run(tuned.kernel("eliminate_band"), in_groups(tuned, 1, job.matrices), job.n, band_top, band_end,
                blocks.work, blocks.step_of_column, blocks.column_of_step, blocks.pivots, factors);
    });
  }
  const Kernel eliminate_panel = tuned.kernel("eliminate_panel"), update_band = tuned.kernel("update_band");
  return blocks.invert([&](size_t band_top, size_t band_end, size_t panels) {
    for (size_t top = band_top; top < band_end; top += blocks.panel) {
      queue.run(eliminate_panel, in_groups(tuned, 1, job.matrices), job.n, top, band_top, band_end,
                blocks.work, blocks.step_of_column, blocks.column_of_step, blocks.pivots, factors);
      if (panels == 1) continue;
      queue.run(update_band, blocks.along_rows(job.n, panels), job.n, top, band_top, band_end, blocks.work,
                factors);
    }
  });
}

Event invert_large(const Queue& queue, const Inversion& job) {
  static const Table::File registers{"invert_nvidia.cl", in_registers},
      memory{"invert_portable.cl", in_memory};
  static const Table table{
      "invert",
      folder,
      {{"nvidia", registers, "BAND=1024 UPDATE_GROUP=128 SPAN=1", {panel_fits_registers, "invert-registers"}},
       {"cpu", memory, "GROUP=1 PANEL=8 BAND=48 UPDATE_GROUP=1 SPAN=512"},
       {"gpu", memory, "GROUP=1024 PANEL=8 BAND=128 UPDATE_GROUP=64 SPAN=1"},
       {"portable", memory, "GROUP=256 PANEL=8 BAND=64 UPDATE_GROUP=16 SPAN=1"}}};

  Defines defines{{"T", job.a.type().name()}};
  if (const HeldPanel held(job); panel_fits_registers(queue.device(), job)) {
    defines.insert(defines.end(),
                   {{"GROUP", held.group}, {"COLUMNS", held.width / held.group}, {"PANEL", held.rows}});
  }
  return table.run(queue, job, defines);
}

}  // namespace

Event invert_matrices(const Queue& queue, const Inversion& job) {
  const bool is_small = job.n <= largest_small;
  // NVIDIA launches at most 65535 groups in the second dimension.
  const size_t at_once = std::min(jobs_in_a_launch(queue.device(), uint64_t{job.n} * job.n * job.n),
                                  is_small ? SIZE_MAX : 65535);
  return in_parts(queue, job.matrices, at_once, [&](size_t first, size_t count) {
    const Inversion part{job.n, count, job.a.sliced(0, first, first + count),
                         job.inverse.sliced(0, first, first + count), job.status.slice(first, count)};
    return is_small ? invert_small(queue, part) : invert_large(queue, part);
  });
}

}  // namespace clkit::detail
