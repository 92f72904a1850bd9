#include "output.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>

#include <iconv.h>

#include <algorithm>
#include <filesystem>

using clkit::concat;
using clkit::format;

namespace {

constexpr double drawing_width = 800;  // pixels
constexpr double largest_font = 14, letter_width = 0.62;

/// One byte that is not UTF-8, as from an old spreadsheet, would make the whole drawing unreadable.
std::string valid_utf8(std::string text) {
  static const iconv_t filter = iconv_open("UTF-8//IGNORE", "UTF-8");
  std::string valid(text.size(), ' ');
  char *from = text.data(), *to = valid.data();
  size_t unread = text.size(), room = valid.size();
  iconv(filter, &from, &unread, &to, &room);
  return valid.substr(0, valid.size() - room);
}

std::string xml_text(const std::string& text) {
  std::string escaped;
  for (const unsigned char letter : valid_utf8(text)) {
    escaped += letter == '&'   ? "&amp;"
               : letter == '<' ? "&lt;"
               : letter == '>' ? "&gt;"
                               : std::string(1, std::max<int>(letter, ' '));
  }
  return escaped;
}

/// A part's rectangle and label, which runs along its longer side. Equal names get equal colours.
std::string draw_part(const std::string& name, double x, double y, double width, double height) {
  static const char* const colours[] = {"#a6cee3", "#b2df8a", "#fdbf6f", "#cab2d6",
                                        "#fbb4ae", "#f2e89b", "#9fdccf"};
  const char* colour = colours[clkit::hash_text(name) % std::size(colours)];
  const auto [shorter, longer] = std::minmax(width, height);
  const double font = std::min({largest_font, 0.8 * shorter, 0.9 * longer / (letter_width * name.size())});
  return concat(format(R"(<rect x="%.2f" y="%.2f" width="%.2f" height="%.2f" fill="%s" stroke="#333"/>)", x,
                       y, width, height, colour),
                format(R"svg(<text transform="translate(%.2f %.2f)%s" dy=".35em" font-size="%.2f">)svg",
                       x + width / 2, y + height / 2, height > width ? " rotate(-90)" : "", font),
                xml_text(name), "</text>\n");
}

}  // namespace

std::string as_csv(const Job& job, const Layout& layout) {
  std::string csv = "name,x,y,width,height\n";
  for (const Placement& place : layout) {
    csv += clkit::csv_cell(job.parts[place.part].name);
    for (Length length : {place.x, place.y, place.width, place.height}) csv += "," + describe(length);
    csv += "\n";
  }
  return csv;
}

std::string as_svg(const Job& job, const Layout& layout) {
  const auto pixels = [&](Length length) { return drawing_width * length / job.width; };
  const Length height = height_of(layout);
  std::string svg =
      format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" viewBox="-1 -1 %.2f %.2f" )"
             R"(font-family="sans-serif" text-anchor="middle" stroke-width="0.7">)"
             "\n"
             R"(<path d="M0 0H%.2fV%.2fH0z" fill="#555"/>)"
             "\n",
             drawing_width, drawing_width + 2, pixels(height) + 2, drawing_width, pixels(height));
  for (const Placement& place : layout) {
    svg += draw_part(job.parts[place.part].name, pixels(place.x), pixels(height - place.y - place.height),
                     pixels(place.width), pixels(place.height));
  }
  return svg + "</svg>\n";
}

std::string drawing_beside(const std::string& path) {
  if (std::filesystem::is_other(path))
    throw clkit::InputError(path + ": the layout needs an ordinary file, to put its drawing beside");
  const std::string name = clkit::file_name_of(path);
  const bool is_svg = clkit::ends_with(clkit::lowercase(name), ".svg");
  return clkit::folder_of(path) + (is_svg ? name : name.substr(0, name.rfind('.'))) + ".svg";
}
