#include "selection.hpp"

#include <algorithm>

namespace {

template <class T>
bench::Contender keep_odd(const Selection<T>& selection, const clkit::Queue& /*queue*/) {
  const auto kept = std::make_shared<std::vector<T>>(selection.n);
  const auto count = std::make_shared<size_t>();
  const auto run = [&in = selection.values, kept, count] {
    *count = std::copy_if(in.begin(), in.end(), kept->begin(), [](T x) { return x % 2; }) - kept->begin();
  };
  return {run, {}, [&selection, kept, count] { return selection.verify(*kept, *count); }};
}

const bench::Peers peers("std::copy_if", bench::Runs::on_cpu, keep_odd<uint32_t>, keep_odd<uint64_t>);

}  // namespace
