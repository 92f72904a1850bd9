#include <clkit/sample.hpp>

#include <clkit/base/files.hpp>
#include <clkit/base/progress.hpp>

#include <unistd.h>
#include <cstdlib>

namespace {

constexpr int degree = 24;

/// A file in the folder for temporary ones, which goes when this does.
struct TemporaryFile {
  TemporaryFile() {
    const int file = mkstemp(path.data());
    if (file < 0) throw clkit::InputError("cannot make " + path);
    close(file);
    unfinished.emplace(path);
  }
  ~TemporaryFile() { std::remove(path.c_str()); }

  const std::string folder = clkit::environment("TMPDIR");
  std::string path = (folder.empty() ? "/tmp" : folder) + "/clkit-program-XXXXXX";
  std::optional<clkit::Unfinished> unfinished;
};

/// Holds if the action is refused with this OpenCL status.
clkit::Verdict is_refused(const clkit::Action& action, int status = 0) {
  try {
    action();
  } catch (const clkit::Error& failure) {
    return {failure.code() == status, failure.what()};
  }
  return {false, "it was accepted"};
}

}  // namespace

int main(int argc, char** argv) try {
  // Options. The cache is off by default where the driver has its own; here it is on show.
  setenv("CLKIT_CACHE", "on", /*overwrite*/ 0);
  std::string save, load;
  clkit::Sample sample(
      argc, argv, "Saves a compiled program, and loads it again without the compiler.",
      {clkit::output_file("save", save, "keep the compiled program in this file"),
       clkit::input_file("load", load, "also run the program that an earlier --save wrote")});
  const clkit::Queue& queue = sample.queue();
  const clkit::Device& device = sample.device();
  const size_t n = sample.size({1001, 1 << 20, 1 << 20});

  // Data
  const std::vector<uint32_t> x = sample.random().uniform<uint32_t>(n);
  const clkit::Buffer<uint32_t> in = queue.upload(x), out(device, n);
  std::vector<uint32_t> expected(n);
  for (size_t i = 0; i < n; ++i) {
    uint32_t term = 1;
    for (int power = 0; power <= degree; ++power, term *= x[i]) expected[i] += term;
  }

  // Each way to a program is timed to the end of its first launch, since some drivers compile only then.
  std::vector<std::pair<std::string, double>> times;
  const auto try_out = [&](const std::string& way, const clkit::Callback<clkit::Program>& make) {
    sample.poison(out);
    queue.finish();
    const double start = clkit::now();
    clkit::Program program = make();
    queue.run(program.kernel("polynomial"), clkit::cover(n), in, out, n).wait();
    times.emplace_back(way + (program.from_cache() ? ", from the cache" : ""), clkit::now() - start);
    sample.check(times.back().first, clkit::compare(queue.download(out), expected));
    return program;
  };

  // The cache needs no code: the second of two equal builds finds the first.
  const auto build = [&] { return clkit::Program(device, "polynomial.cl", {{"DEGREE", degree}}); };
  const clkit::Program built = try_out("build", build);
  try_out("again", build);

  // A file of your own is for shipping a program without its source.
  const TemporaryFile file;
  built.save(file.path);
  const clkit::Program loaded =
      try_out("saved file", [&] { return clkit::Program::load(device, file.path); });
  if (!load.empty()) try_out("--load", [&] { return clkit::Program::load(device, load); });
  if (!save.empty()) built.save(save);

  // The file holds the kernels' signatures and a checksum, so nothing is taken on trust.
  const auto pass_floats = [&] {
    queue.run(loaded.kernel("polynomial"), clkit::cover(n), in.as<float>(), out, n);
  };
  sample.check("wrong argument", is_refused(pass_floats, CL_INVALID_ARG_VALUE));
  const std::string bytes = clkit::read_file(file.path);
  clkit::write_file(file.path, bytes.substr(0, bytes.size() / 2));
  sample.check("half a file", is_refused([&] { clkit::Program::load(device, file.path); }));

  for (const auto& [way, seconds] : times) sample.report(way, {}, {seconds, 0, 1});
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
