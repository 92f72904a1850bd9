#include "transform.hpp"

#include <fftw3.h>

namespace {

bench::Contender transform(const Transform& problem, const clkit::Queue& queue) {
  if (fftwf_init_threads() == 0) throw clkit::Error("FFTW cannot start its threads");
  fftwf_plan_with_nthreads(queue.device().info().compute_units);

  const size_t count = problem.batch * problem.rows * problem.columns;
  const std::shared_ptr<fftwf_complex[]> in(fftwf_alloc_complex(count), fftwf_free),
      out(fftwf_alloc_complex(count), fftwf_free);
  const std::vector<int> lengths = problem.lengths();
  const int points = problem.rows * problem.columns;
  const std::shared_ptr<fftwf_plan_s> plan(
      problem.is_real
          ? fftwf_plan_dft_r2c(lengths.size(), lengths.data(), in[0], out.get(), FFTW_MEASURE)
          : fftwf_plan_many_dft(lengths.size(), lengths.data(), problem.batch, in.get(), nullptr, 1, points,
                                out.get(), nullptr, 1, points, FFTW_FORWARD, FFTW_MEASURE),
      fftwf_destroy_plan);

  // Only now, for measuring a plan overwrites both arrays.
  std::memcpy(in.get(), problem.in.data(), problem.device_in.bytes());
  std::memset(out.get(), 0xff, problem.device_out.bytes());
  return {[plan, in] { fftwf_execute(plan.get()); },
          {},
          [&problem, out] { return problem.verify(bench::parts_of(out.get())); }};
}

const bench::Peer<Transform> peer("FFTW", bench::Runs::on_cpu, transform);

}  // namespace
