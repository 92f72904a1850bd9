// A quick, seeded stand-in for `make fuzz`.

#include "../../tools/fuzz/parsers.hpp"
#include "fixtures.hpp"

namespace {

std::string mutated(std::string bytes, clkit::Random& random) {
  for (size_t edits = 1 + random.below(3); edits > 0 && !bytes.empty(); --edits) {
    const size_t at = random.below(bytes.size()), length = 1 + random.below(12);
    switch (random.below(5)) {
      case 0: bytes[at] = random.below(256); break;
      case 1: bytes.erase(at, length); break;
      case 2: bytes.insert(at, bytes.substr(random.below(bytes.size()), length)); break;
      case 3: bytes.insert(at, 2 * length, '9'); break;
      default: bytes.resize(at);
    }
  }
  return bytes;
}

TEST(Parsers, DamagedInputIsReadOrRefused) {
  const ScratchFolder folder;
  clkit::Random random(1);
  size_t refused = 0;
  for (const fuzz::Parser& parser : fuzz::parsers) {
    const std::vector<std::string> seeds = parser.seeds();
    EXPECT_NO_THROW(parser.parse(folder.path(), seeds[0])) << parser.name;
    for (size_t round = 0; round < 500; ++round) {
      const std::string bytes = mutated(seeds[round % seeds.size()], random);
      try {
        parser.parse(folder.path(), bytes);
      } catch (const clkit::InputError&) {
        ++refused;
      } catch (const std::exception& failure) {
        FAIL() << parser.name << ": " << failure.what() << " for " << testing::PrintToString(bytes);
      }
    }
  }
  EXPECT_GT(refused, 1000u) << "the damage is too slight to test anything";
}

}  // namespace
