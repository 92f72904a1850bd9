#include "transform.hpp"

#include <fftw3.h>

// FFTW's function of this name for T.
#define FFTW(name) bench::pick<T>(fftwf_##name, fftw_##name)

namespace {

constexpr double planning_seconds = 10;

template <class T>
bench::Contender transform(const Transform<T>& p, const clkit::Queue& queue) {
  if (FFTW(init_threads)() == 0) throw clkit::Error("FFTW cannot start its threads");
  FFTW(plan_with_nthreads)(queue.device().info().compute_units);
  FFTW(set_timelimit)(planning_seconds);

  const std::shared_ptr<T[][2]> in(FFTW(alloc_complex)(p.batch * p.points), FFTW(free)),
      out(FFTW(alloc_complex)(p.device_out.size()), FFTW(free));
  const auto made =
      p.is_real
          ? FFTW(plan_many_dft_r2c)(p.lengths.size(), p.lengths.data(), p.batch, in[0], nullptr, 1, p.points,
                                    out.get(), nullptr, 1, p.rows * p.results_in_row, FFTW_MEASURE)
          : FFTW(plan_many_dft)(p.lengths.size(), p.lengths.data(), p.batch, in.get(), nullptr, 1, p.points,
                                out.get(), nullptr, 1, p.points, FFTW_FORWARD, FFTW_MEASURE);
  const std::shared_ptr<void> owner(made, FFTW(destroy_plan));

  // Only now, for measuring a plan overwrites both arrays.
  std::memcpy(in.get(), p.in.data(), p.device_in.bytes());
  std::memset(out.get(), 0xff, p.device_out.bytes());
  return {[made, owner, in] {
            FFTW(execute)
            (made);
          },
          {},
          [&p, out] { return p.verify(bench::parts_of(out.get())); }};
}

const bench::Peers peers("FFTW", bench::Runs::on_cpu, transform<float>, transform<double>);

}  // namespace
