#include <clkit/sample/live/font.hpp>

namespace clkit::detail {
namespace {

// A digit in base 32 for each row, from the top. Its highest bit is the left dot.
constexpr char glyphs[][glyph_height + 1] = {
    "000000000", "444440400", "aaa000000", "aavavaa00", "4fke5u400", "pp248jj00", "8kk8lid00",  // space to &
    "444000000", "248884200", "842224800", "0level000", "044v44000", "00000cc48", "000v00000",  // ' to -
    "00000cc00", "122488g00", "ehjlphe00", "4ck444v00", "eh168gv00", "eh161he00", "26aiv2200",  // . to 4
    "vgu11he00", "egguhhe00", "v12444400", "ehhehhe00", "ehhf11e00", "00cc0cc00", "00cc0cc48",  // 5 to ;
    "03cgc3000", "00v0v0000", "0o616o000", "eh1240400", "ehnlngf00", "4ahhvhh00", "uhhuhhu00",  // < to B
    "ehggghe00", "uhhhhhu00", "vgguggv00", "vgguggg00", "ehgjhhf00", "hhhvhhh00", "e44444e00",  // C to I
    "1111hhe00", "hikokih00", "ggggggv00", "hrllhhh00", "hppljjh00", "ehhhhhe00", "uhhuggg00",  // J to P
    "ehhhhle30", "uhhuihh00", "ehge1he00", "v44444400", "hhhhhhe00", "hhhaa4400", "hhhllrh00",  // Q to W
    "hha4ahh00", "hha444400", "v1248gv00", "e88888e00", "g88422100", "e22222e00", "4ah000000",  // X to ^
    "0000000v0", "840000000", "00e1fhf00", "gguhhhu00", "00fgggf00", "11fhhhf00", "00ehvgf00",  // _ to e
    "78u888800", "00fhhhf1e", "gguhhhh00", "40c444e00", "2062222ic", "gghisih00", "c44444600",  // f to l
    "00ullll00", "00uhhhh00", "00ehhhe00", "00uhhhugg", "00fhhhf11", "00noggg00", "00fge1u00",  // m to s
    "88u888700", "00hhhhf00", "00hhaa400", "00hhlla00", "00ha4ah00", "00hhhhf1e", "00v248v00",  // t to z
    "344o44300", "444444440", "o44344o00", "008l20000",                                         // { to ~
};

}  // namespace

bool has_dot(char letter, int column, int row) {
  const char digit = glyphs[(letter >= ' ' && letter <= '~' ? letter : '?') - ' '][row];
  return (digit <= '9' ? digit - '0' : digit - 'a' + 10) >> (glyph_width - 1 - column) & 1;
}

}  // namespace clkit::detail
