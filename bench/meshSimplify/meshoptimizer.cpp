#include "simplification.hpp"

#include <meshoptimizer.h>

namespace {

bench::Contender make(const Simplification& problem, const clkit::Queue&) {
  const auto result = std::make_shared<clkit::Mesh>(problem.mesh);
  const auto count = std::make_shared<size_t>();
  const auto run = [&problem, result, count] {
    const clkit::Mesh& mesh = problem.mesh;
    constexpr float any_error = 1;
    *count = meshopt_simplify(result->indices.data(), mesh.indices.data(), mesh.indices.size(),
                              &mesh.vertices[0].x, mesh.vertices.size(), sizeof(clkit::float3),
                              3 * problem.target, any_error, 0, nullptr);
  };
  const auto check = [&problem, result, count] {
    clkit::Mesh kept = *result;
    kept.indices.resize(*count);
    return problem.verify("meshoptimizer", kept);
  };
  return {run, {}, check};
}

const bench::Peer<Simplification> peer("meshoptimizer", bench::Runs::on_any, make);

}  // namespace
