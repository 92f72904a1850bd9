// The letters of a Viewer's window, since SDL2 draws no text.
#pragma once

namespace clkit::detail {

constexpr int glyph_width = 5, glyph_height = 9;

/// Whether this dot of an ASCII character is set. Any other character looks like a question mark.
bool has_dot(char letter, int column, int row);

}  // namespace clkit::detail
