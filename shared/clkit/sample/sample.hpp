#pragma once

#include <clkit/base/shape.hpp>
#include <clkit/base/text.hpp>
#include <clkit/sample/comparison.hpp>
#include <clkit/sample/options.hpp>
#include <clkit/sample/random.hpp>
#include <clkit/sample/timing.hpp>

namespace clkit {

/// Default sizes: for --quick (tiny and odd), for a CPU or a small board, and for a large GPU.
struct Sizes {
  size_t quick, small, large;
};

/// What every sample does: the common flags, the device, checks, timing and the verdict.
///
///     int main(int argc, char** argv) try {
///       clkit::Sample sample(argc, argv, "What it does.", {clkit::option("radius", radius, "help")});
///       ...
///       return sample.finish();
///     } catch (...) {
///       return clkit::report_failure();
///     }
class Sample {
 public:
  /// Reads the command line, chooses the device and prints it. Exits after --help or --list-devices.
  Sample(int argc, char** argv, const char* summary, const std::vector<Option>& options = {});
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;
  ~Sample();

  const Device& device() const { return queue().device(); }
  const Queue& queue() const;

  bool quick() const;
  /// --size, or else the default that suits the device.
  size_t size(Sizes defaults) const;
  /// The default that suits the device, for a quantity that --size does not set.
  size_t suited(Sizes defaults) const;
  uint64_t seed() const;
  /// A generator that --seed starts.
  Random& random();
  /// --step, or "".
  const std::string& chosen_step();

  /// Prints a line of the report, made of strings and numbers.
  template <class... Parts>
  void print(const Parts&... parts) const {
    print_line(concat(parts...));
  }

  /// Sets every bit, which makes floats NaN, so that an element that no kernel writes is noticed.
  void poison(const RawBuffer& buffer) const;
  /// A new buffer, poisoned.
  template <class T>
  Buffer<T> output(size_t count) const {
    Buffer<T> buffer(device(), count);
    poison(buffer);
    return buffer;
  }

  /// Records and prints one check: compare(got, expected), a Comparison, or {condition, "what was seen"}.
  bool check(const std::string& name, const Verdict& verdict);

  /// Which elements to check, as C-order positions. All of them if there are at most `budget`;
  /// otherwise about that many, the corners and edges included, and a line that says so.
  std::vector<size_t> spot_checks(const Shape& shape, size_t budget) const;

  /// Measures `run` (see measure()) and prints its row of the table.
  Timing time(const std::string& name, const Work& work, const Action& run, const Action& prepare = {});
  /// Prints a row for a time that you took yourself.
  void report(const std::string& name, const Work& work, const Timing& timing);

  /// Prints PASSED, FAILED, or that nothing was checked. Returns the exit status.
  int finish();

 private:
  void print_line(const std::string& line) const;

  struct State;
  std::unique_ptr<State> state_;
};

/// For main's catch block. Prints the error and the verdict, and returns the exit status: 2 for a bad
/// option or file, 3 for a missing device or an OpenCL error, 77 for a feature that the device lacks.
int report_failure();

}  // namespace clkit
