#include <clkit/sample/table.hpp>

#include <clkit/base/text.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr double above_peak = 1.05;

/// A row's rate, and its share of whichever peak bounds it.
struct Figures {
  double rate = 0;
  std::string unit;
  double share = 0;
  std::string peak;
};

Figures figures_of(const TimeRow& row) {
  const Work& work = row.work;
  const double operations = work.fp32_operations + work.fp64_operations;
  const double seconds = std::max(row.timing.seconds, 1e-12);

  Figures figures;
  bool by_arithmetic = operations > 0;
  if (row.peaks) {
    const double memory = row.peaks->memory_seconds(work), arithmetic = row.peaks->arithmetic_seconds(work);
    by_arithmetic = arithmetic > memory;
    figures.share = row.peaks->share(work, seconds);
    figures.peak = by_arithmetic ? describe_rate(operations / arithmetic, "FLOP/s")
                                 : describe_rate(row.peaks->bandwidth, "B/s");
    // The peak is that of main memory, which a small problem seldom visits.
    if (!by_arithmetic && figures.share > above_peak) figures.peak += ", helped by the caches";
  }
  figures.rate = (work.unit ? work.item_count : by_arithmetic ? operations : work.memory_bytes) / seconds;
  figures.unit = concat(work.unit ? work.unit : by_arithmetic ? "FLOP" : "B", "/s");
  return figures;
}

std::string columns(const std::string& name, const std::string& time, const std::string& spread,
                    const std::string& rate, const std::string& share) {
  const std::string line = format("%-26s %10s %7s %19s  %s", name.c_str(), time.c_str(), spread.c_str(),
                                  rate.c_str(), share.c_str());
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

}  // namespace

std::string text_heading() { return columns("step", "time", "spread", "rate", "share of peak"); }

std::string as_text(const TimeRow& row) {
  const Figures figures = figures_of(row);
  const std::string share = figures.share > above_peak ? " >100" : format("%5.1f", 100 * figures.share);
  return columns(row.name, describe_seconds(row.timing.seconds),
                 row.timing.runs > 1 ? format("%.1f%%", 100 * row.timing.spread) : "",
                 figures.rate > 0 ? describe_rate(figures.rate, figures.unit) : "",
                 figures.share > 0 ? concat(share, "% of ", figures.peak) : "");
}

std::string csv_heading() { return "step,device,ms,spread,rate,unit,share_of_peak"; }

std::string as_csv(const TimeRow& row, const Device& device) {
  const Figures figures = figures_of(row);
  return concat(csv_cell(row.name), ",", csv_cell(device.name()),
                format(",%.6g,%.4f,%.6g,", 1e3 * row.timing.seconds, row.timing.spread, figures.rate),
                csv_cell(figures.unit), ",", figures.share > 0 ? format("%.4f", figures.share) : "");
}

}  // namespace clkit::detail
