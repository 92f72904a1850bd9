#include "box.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <cstdlib>

Box parse_box(const std::string& text, const clkit::Picture& picture) {
  constexpr double smallest_side = 4;
  const auto refusal = [&](const std::string& cause) {
    return clkit::InputError("--box=" + text + ": " + cause);
  };

  std::vector<double> numbers;
  for (const std::string& word : clkit::split(text, ", ")) {
    char* end = nullptr;
    numbers.push_back(std::strtod(word.c_str(), &end));
    if (*end != '\0' || !std::isfinite(numbers.back())) throw refusal("\"" + word + "\" is not a number");
  }
  if (numbers.size() != 4) throw refusal("give four numbers: the left, the top, the width and the height");

  const Box box{numbers[0], numbers[1], numbers[2], numbers[3]};
  if (box.width < smallest_side || box.height < smallest_side)
    throw refusal(clkit::concat("each side must be at least ", smallest_side, " pixels"));
  if (box.x < 0 || box.y < 0 || box.x + box.width > picture.width || box.y + box.height > picture.height)
    throw refusal(clkit::concat("it does not lie within the first frame, which is ", picture.width, "x",
                                picture.height));
  return box;
}
