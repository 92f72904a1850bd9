#include "selection.hpp"

#include <algorithm>

namespace {

bench::Contender keep_odd(const Selection& selection, const clkit::Queue& /*queue*/) {
  const auto kept = std::make_shared<bench::Words>(selection.n);
  const auto count = std::make_shared<size_t>();
  const auto run = [&in = selection.values, kept, count] {
    *count =
        std::copy_if(in.begin(), in.end(), kept->begin(), [](uint32_t x) { return x % 2; }) - kept->begin();
  };
  return {run, {}, [&selection, kept, count] { return selection.verify(*kept, *count); }};
}

const bench::Peer<Selection> peer("std::copy_if", bench::Runs::on_cpu, keep_odd);

}  // namespace
