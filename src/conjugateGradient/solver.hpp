#pragma once

#include <clkit/algorithms.hpp>
#include <clkit/sample.hpp>

#include <cmath>

/// When to stop.
struct Limits {
  double tolerance = 0;  // for the length of the residual over that of the right-hand side
  size_t iterations = 0;
};

/// Looks at the iteration now and then, and throws InputError once it is hopeless.
class Watch {
 public:
  explicit Watch(Limits limits) : limits_(limits), progress_("Solving", -std::log(limits.tolerance)) {}

  /// `curvature` is p . a p, which keeps its sign if the matrix is definite.
  bool has_converged(size_t iteration, double residual, double curvature) {
    if (residual <= limits_.tolerance) return true;
    const auto give_up = [&](const char* cause) {
      throw clkit::InputError(clkit::concat("the solver did not converge: after ", iteration,
                                            " iterations the residual is ", clkit::format("%.3g", residual),
                                            ". ", cause));
    };
    if (!(residual < diverged) || curvature == 0) give_up("The matrix is singular or not positive definite.");

    if (residual < best_ / 2) {
      best_ = residual;
      best_iteration_ = iteration;
      progress_.update(std::fmax(-std::log(best_), 0));
    }
    (curvature > 0 ? curves_up_ : curves_down_) = true;
    if (curves_up_ && curves_down_ && iteration > best_iteration_ + indefinite_patience) {
      give_up("The matrix is not positive definite.");
    }
    if (iteration >= limits_.iterations) {
      give_up("The matrix is singular or ill-conditioned; --max-iterations or --tolerance may help.");
    }
    return false;
  }

 private:
  static constexpr double diverged = 1e12;
  // An indefinite matrix gives no promise, but often converges all the same.
  static constexpr size_t indefinite_patience = 1000;

  Limits limits_;
  clkit::Progress progress_;
  double best_ = diverged;
  size_t best_iteration_ = 0;
  bool curves_up_ = false, curves_down_ = false;
};

/// Solves a * x = 1 by conjugate gradients, and returns the number of iterations. multiply(p, q) makes
/// q = a * p. `scales` is the preconditioner, a diagonal matrix.
template <class Real, class Multiply>
size_t solve(const clkit::Queue& queue, const clkit::Program& program, Multiply multiply,
             const clkit::Buffer<Real>& scales, const clkit::Buffer<Real>& x, Limits limits) {
  const size_t n = x.size();
  const clkit::Kernel advance = program.kernel("advance"), turn = program.kernel("turn");
  const auto make = [&](size_t count) { return clkit::Buffer<Real>(queue.device(), count); };
  const clkit::Buffer<Real> r = make(n), z = make(n), p = make(n), q = make(n), pq = make(1);
  clkit::Buffer<Real> rz = make(1), last_rz = make(1);

  queue.fill(x, 0);
  queue.fill(r, 1);
  queue.copy(scales, p);
  clkit::dot(queue, r, p, rz);

  Watch watch(limits);
  for (size_t iteration = 1;; ++iteration) {
    multiply(p, q);
    clkit::dot(queue, p, q, pq);
    queue.run(advance, clkit::cover(n), x, r, z, p, q, scales, rz, pq, n);
    std::swap(rz, last_rz);
    clkit::dot(queue, r, z, rz);
    queue.run(turn, clkit::cover(n), p, z, rz, last_rz, n);

    // Looking makes the device wait for the host, so it is done only now and then.
    if (iteration % 7 != 0 && iteration < limits.iterations) continue;
    const double residual = std::sqrt(clkit::dot(queue, r, r) / n);
    if (watch.has_converged(iteration, residual, queue.download(pq)[0])) return iteration;
  }
}
