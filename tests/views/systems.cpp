#include "driver.hpp"

namespace {

using test::Call;
using test::Operation;
using test::queue;

/// The arguments are x, y, beta, the number of columns, and the matrix's three arrays.
void multiply_sparse(Call& call) {
  const auto buffer = [&](size_t index) { return call.view(index).buffer.slice(0, call.view(index).size()); };
  const clkit::Buffer<uint32_t> starts(buffer(4)), indices(buffer(5));
  const clkit::CsrMatrix a(queue(), starts.size() - 1, std::stoul(call.text(3)), starts, indices,
                           clkit::Buffer<float>(buffer(6)));
  clkit::spmv(queue(), a, call.view(0), call.view(1), {2, call.number(2)});
}

// clang-format off
const Operation systems[] = {
    {"invert", [](Call& c) { clkit::invert(queue(), c.view(0), c.view(1)); }},
    {"invert_with_status", [](Call& c) { clkit::invert(queue(), c.view(0), c.view(1), c.view(2)); }},
    {"solve", [](Call& c) { clkit::solve(queue(), c.view(0), c.view(1), c.view(2)); }},
    {"solve_with_status", [](Call& c) { clkit::solve(queue(), c.view(0), c.view(1), c.view(2), c.view(3)); }},
    {"spmv", multiply_sparse}};
// clang-format on

}  // namespace
