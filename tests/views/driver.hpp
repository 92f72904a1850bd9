// Lets the Python tests call algorithms on Views of their own arrays. tests/views.py is the other side.
#pragma once

#include <clkit/algorithms.hpp>
#include <support.hpp>

#include <map>

namespace test {

/// The arguments of one call, in their order.
class Call {
 public:
  explicit Call(const std::vector<std::string>& words);

  size_t size() const { return words_.size(); }
  const std::string& text(size_t index) const { return words_.at(index); }
  double number(size_t index) const { return std::stod(text(index)); }
  clkit::Axes axes(size_t index) const;
  clkit::RawView view(size_t index);

  /// Writes the arrays back to their files.
  void finish() const;

 private:
  std::vector<std::string> words_;
  std::map<std::string, clkit::Buffer<uint8_t>> buffers_;  // by file
};

/// A source file defines one of these for each call that it offers.
struct Operation {
  Operation(const char* name, void (*perform)(Call&)) { all()[name] = perform; }
  static std::map<std::string, void (*)(Call&)>& all();
};

}  // namespace test
