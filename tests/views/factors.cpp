#include "driver.hpp"

namespace {

using test::Call;
using test::Operation;
using test::queue;

/// An argument that is "None" is left out.
clkit::MatrixStatus optional(Call& call, size_t index) {
  return index < call.size() && call.text(index) != "None" ? call.view(index) : clkit::MatrixStatus();
}

// A factorization's arguments start with a, its status, b and x.

void lu(Call& call) {
  const clkit::RawLu lu(queue(), call.view(0), optional(call, 1));
  if (optional(call, 2)) lu.solve(queue(), call.view(2), call.view(3));
  if (!optional(call, 4)) return;
  clkit::copy(queue(), lu.factors(), call.view(4));
  clkit::copy(queue(), lu.pivots(), call.view(5));
  if (!optional(call, 6)) return;
  lu.determinant(queue(), call.view(6));
  lu.log_determinant(queue(), call.view(7), call.view(8));
  lu.condition(queue(), call.view(9));
}

void cholesky(Call& call) {
  const clkit::RawCholesky cholesky(queue(), call.view(0), optional(call, 1));
  if (optional(call, 2)) cholesky.solve(queue(), call.view(2), call.view(3));
  if (optional(call, 4)) cholesky.l(queue(), call.view(4));
  if (!optional(call, 5)) return;
  cholesky.determinant(queue(), call.view(5));
  cholesky.log_determinant(queue(), call.view(6));
}

void qr(Call& call) {
  const clkit::RawQr qr(queue(), call.view(0), optional(call, 1));
  if (optional(call, 2)) qr.solve(queue(), call.view(2), call.view(3));
  if (!optional(call, 4)) return;
  qr.q(queue(), call.view(4));
  qr.r(queue(), call.view(5));
}

// clang-format off
const Operation factors[] = {
    {"lu", lu}, {"cholesky", cholesky}, {"qr", qr},
    {"least_squares", [](Call& c) { clkit::least_squares(queue(), c.view(0), c.view(2), c.view(3), optional(c, 1)); }},
    {"solve_triangular", [](Call& c) { clkit::solve_triangular(queue(), c.view(0), clkit::Triangle(c.number(1)), c.view(2), c.view(3)); }},
    {"eigenvalues", [](Call& c) { clkit::eigh(queue(), c.view(0), c.view(1)); }},
    {"eigh", [](Call& c) { clkit::eigh(queue(), c.view(0), c.view(1), c.view(2)); }},
    {"singular_values", [](Call& c) { clkit::svd(queue(), c.view(0), c.view(1)); }},
    {"svd", [](Call& c) { clkit::svd(queue(), c.view(0), c.view(1), c.view(2), c.view(3)); }}};
// clang-format on

}  // namespace
