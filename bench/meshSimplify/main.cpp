#include "simplification.hpp"

#include "distance.hpp"
#include "knot.hpp"
#include "simplifier.hpp"

#include <cmath>

clkit::Verdict Simplification::verify(const char* simplifier, const clkit::Mesh& result) const {
  const std::string distance = describe(distance_between(mesh, result, target));
  std::printf("Distance to the original, over its diagonal: %s for %s\n", distance.c_str(), simplifier);
  return {std::fabs(1.0 * result.triangle_count() - target) <= 0.02 * target,
          clkit::concat(result.triangle_count(), " triangles")};
}

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  if (!bench.wants("mesh-simplify")) return bench.finish();
  const size_t triangles = bench.size({10000, 1000000, 1000000});
  const Simplification problem{make_knot(triangles), triangles / 10};

  const Simplifier simplify(bench.queue());
  Simplified result;
  bench.compare("mesh-simplify", clkit::Work(), problem,
                {[&] { result = simplify(problem.mesh, problem.target); },
                 {},
                 [&] { return problem.verify("clkit", result.mesh); }});
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
