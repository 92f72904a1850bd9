// What a call asks of the driver. The linker sends the library's calls through the two counters here.

#include "arrays.hpp"

namespace {
size_t allocations = 0, compilations = 0;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
extern "C" {
decltype(clCreateBuffer) __real_clCreateBuffer;
decltype(clBuildProgram) __real_clBuildProgram;

cl_mem __wrap_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                             cl_int* status) {
  ++allocations;
  return __real_clCreateBuffer(context, flags, bytes, host, status);
}

cl_int __wrap_clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                             const char* options, void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  ++compilations;
  return __real_clBuildProgram(program, count, devices, options, notify, data);
}
}
// NOLINTEND(bugprone-reserved-identifier)

namespace {

using test::queue;

/// Whether a second call asks the driver for nothing, and both together hold at most this much scratch
/// memory.
testing::AssertionResult is_frugal(double most_scratch, const clkit::Action& call) {
  clkit::release_scratch(queue());
  call();
  if (compilations == 0) return testing::AssertionFailure() << "the driver's calls are not being counted";
  const size_t allocated = allocations, compiled = compilations;
  call();
  const size_t scratch = clkit::scratch_bytes(queue());
  return testing::AssertionResult(allocations == allocated && compilations == compiled &&
                                  scratch <= most_scratch)
         << allocations - allocated << " allocations, " << compilations - compiled << " compilations, and "
         << scratch << " bytes of scratch memory";
}

TEST(RepeatedKernels, AllocateAndCompileNothing) {
  const size_t n = test::sizes().back();
  const clkit::Buffer<float> in = queue().upload(clkit::Random(1).uniform<float>(n)), out(test::device(), n);
  const clkit::Buffer<uint32_t> words(out), counts(test::device(), 256);
  const double tenth = 0.1 * in.bytes();
  EXPECT_TRUE(is_frugal(tenth, [&] { clkit::reduce(queue(), in); }));
  EXPECT_TRUE(is_frugal(tenth, [&] { clkit::dot(queue(), in, in); }));
  EXPECT_TRUE(is_frugal(tenth, [&] { clkit::select(queue(), in, out, "!(x < 0)"); }));
  EXPECT_TRUE(is_frugal(tenth, [&] { clkit::exclusive_scan(queue(), in.as<uint32_t>(), words); }));
  EXPECT_TRUE(is_frugal(tenth, [&] { clkit::histogram(queue(), in.as<uint8_t>(), counts); }));
  EXPECT_TRUE(is_frugal(tenth, [&] { clkit::histogram(queue(), in, counts, -1, 1); }));
  EXPECT_TRUE(is_frugal(1.2 * in.bytes(), [&] { clkit::sort(queue(), words); }));
}

}  // namespace
