#include "plot.hpp"

#include <clkit/base/text.hpp>

#include <algorithm>
#include <cmath>

using clkit::format;

namespace {

constexpr double left = 60, right = 540, top = 36, bottom = 270;
constexpr char grey[] = "#808890";  // legible on light and dark pages

/// 1, 2 or 5 times a power of ten, so that about five steps cover the range.
double tick_step(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 6)));
  for (const double step : {power, 2 * power, 5 * power}) {
    if (6 * step >= range) return step;
  }
  return 10 * power;
}

std::string label(double x, double y, const char* anchor, const char* colour, const std::string& text) {
  return format(R"(<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">%s</text>)"
                "\n",
                x, y, anchor, colour, text.c_str());
}

}  // namespace

std::string plot(const History& history) {
  const size_t epochs = history.training.size();
  double highest = 1e-6;
  for (size_t i = 0; i < epochs; ++i) highest = std::max({highest, history.training[i], history.held_out[i]});
  const double step = tick_step(highest);
  const int ticks = std::ceil(highest / step);
  const auto x_of = [&](double epoch) { return left + (right - left) * epoch / epochs; };
  const auto y_of = [&](double loss) { return bottom - (bottom - top) * loss / (ticks * step); };

  std::string svg =
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="560" viewBox="0 0 560 316" font-family="sans-serif" font-size="13">)"
      "\n";
  for (int tick = 0; tick <= ticks; ++tick) {
    svg += format(R"(<path d="M%.0f %.1fH%.0f" stroke="%s" stroke-opacity="0.35"/>)", left, y_of(tick * step),
                  right, grey);
    svg += label(left - 8, y_of(tick * step) + 4, "end", grey, format("%g", tick * step));
  }
  for (size_t epoch = 0; epoch <= epochs; epoch += std::ceil(tick_step(epochs)))
    svg += label(x_of(epoch), bottom + 18, "middle", grey, std::to_string(epoch));
  svg += label((left + right) / 2, bottom + 38, "middle", grey, "epoch") +
         label(left, top - 14, "start", grey, "mean loss");

  const auto add_curve = [&](const std::vector<double>& losses, const char* name, const char* colour,
                             double name_x) {
    svg += format(
        R"(<polyline fill="none" stroke="%s" stroke-width="2.5" stroke-linecap="round" points="%.1f,%.1f)",
        colour, x_of(1), y_of(losses[0]));
    for (size_t i = 0; i < epochs; ++i) svg += format(" %.1f,%.1f", x_of(i + 1), y_of(losses[i]));
    svg += "\"/>\n" + label(name_x, top - 14, "end", colour, name);
  };
  add_curve(history.training, "training", "#3b82d6", right - 80);
  add_curve(history.held_out, "held out", "#d9772b", right);
  return svg + "</svg>\n";
}
