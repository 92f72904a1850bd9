#include <clkit/sample/plot.hpp>

#include <clkit/base/text.hpp>

#include <algorithm>
#include <cmath>

namespace clkit {
namespace {

using Points = std::vector<Plot::Point>;

bool is_finite(const Plot::Point& point) { return std::isfinite(point.x) && std::isfinite(point.y); }

/// The least and the greatest of each coordinate.
struct Bounds {
  explicit Bounds(const Plot& plot) {
    for (const Points* points : {&plot.dots, &plot.curve}) {
      for (const Plot::Point& point : *points) {
        if (!is_finite(point)) continue;
        low = {std::fmin(low.x, point.x), std::fmin(low.y, point.y)};
        high = {std::fmax(high.x, point.x), std::fmax(high.y, point.y)};
      }
    }
  }

  /// From 0 to 1, with y downwards.
  Points shares(const Points& points) const {
    const auto share = [](double value, double from, double to) {
      return from / 2 == to / 2 ? 0.5 : (value / 2 - from / 2) / (to / 2 - from / 2);
    };
    Points result;
    for (const Plot::Point& point : points) {
      if (is_finite(point)) result.push_back({share(point.x, low.x, high.x), share(point.y, high.y, low.y)});
    }
    return result;
  }

  Plot::Point low{NAN, NAN}, high{NAN, NAN};
};

std::string label(int x, int y, const char* anchor, const std::string& text) {
  std::string escaped;
  for (const char c : text) escaped += c == '<' ? "&lt;" : c == '&' ? "&amp;" : to_text(c);
  return format(R"(<text x="%d" y="%d" text-anchor="%s">%s</text>)", x, y, anchor, escaped.c_str()) + "\n";
}

}  // namespace

std::string Plot::sketch() const {
  constexpr size_t width = 72, height = 16;
  const Bounds bounds(*this);
  std::vector<std::string> lines(height, "|" + std::string(width, ' '));
  for (const auto& [points, mark] : {std::pair(&dots, '.'), std::pair(&curve, '*')}) {
    for (const Point& point : bounds.shares(*points))
      lines[std::lround(point.y * (height - 1))][1 + std::lround(point.x * (width - 1))] = mark;
  }
  for (std::string& line : lines) line = trim(line);
  return concat(y_name, format(", from %.3g to %.3g\n", bounds.low.y, bounds.high.y), join(lines, "\n"),
                "\n+", std::string(width, '-'), "\n", x_name,
                format(", from %.3g to %.3g", bounds.low.x, bounds.high.x));
}

std::string Plot::svg() const {
  constexpr int left = 80, top = 30, width = 460, height = 260, bottom = top + height;
  const Bounds bounds(*this);
  const auto place = [](const Point& share) {
    return format("%.1f,%.1f", left + share.x * width, top + share.y * height);
  };

  // The grey is legible on light and dark pages.
  std::string text =
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="560" viewBox="0 0 560 320" font-family="sans-serif" )"
      R"(font-size="13" fill="#808890">)";
  text += format(R"(<path d="M%d %dV%dh%d" fill="none" stroke="#808890"/>)", left, top, bottom, width);
  text += label(left - 8, top + 4, "end", format("%.3g", bounds.high.y)) +
          label(left - 8, bottom + 4, "end", format("%.3g", bounds.low.y)) +
          label(left, bottom + 20, "start", format("%.3g", bounds.low.x)) +
          label(left + width, bottom + 20, "end", format("%.3g", bounds.high.x)) +
          label(left + width / 2, bottom + 20, "middle", x_name) + label(left, top - 12, "start", y_name);
  text += R"(<path stroke="#3b82d6" stroke-opacity="0.6" stroke-width="4" stroke-linecap="round" d=")";
  for (const Point& share : bounds.shares(dots)) text += "M" + place(share) + "h0";
  text +=
      "\"/>\n"
      R"(<polyline fill="none" stroke="#d9772b" stroke-width="2.5" points=")";
  for (const Point& share : bounds.shares(curve)) text += place(share) + " ";
  return text + "\"/></svg>\n";
}

}  // namespace clkit
