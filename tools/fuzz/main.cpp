// libFuzzer's entry points. It leaves alone the options that start with two dashes:
//
//   --parser=NAME    the one to fuzz; without it, their names are printed
//   --seeds=FOLDER   first write its seeds there

#include "parsers.hpp"
#include "parts_list.hpp"

#include <cstdlib>
#include <filesystem>

namespace {

const fuzz::Parser* chosen = nullptr;
std::string scratch = std::filesystem::temp_directory_path() / "clkit-fuzz-XXXXXX";

void read_cut_list(const std::string& folder, const std::string& bytes) {
  for (const Part& part : read_parts(fuzz::as_file(folder + "parts.csv", bytes), "", "").parts)
    fuzz::require(part.width > 0 && part.height > 0, "a part has an area");
}

std::vector<std::string> cut_list_seeds() {
  return {"Name;Anzahl;Breite;Länge\nTür;2;400;720,5\n", "name,width,height\n\"a, b\",1,2\n",
          "2\n20\n3 4\n5 6\n"};
}

/// The library's, and the one that a sample has.
const std::vector<fuzz::Parser>& all_parsers() {
  static const std::vector<fuzz::Parser> all = [] {
    std::vector<fuzz::Parser> parsers(std::begin(fuzz::parsers), std::end(fuzz::parsers));
    parsers.push_back({"cut-list", read_cut_list, cut_list_seeds});
    return parsers;
  }();
  return all;
}

std::string value_of(const std::string& option, int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    if (clkit::starts_with(argv[i], option)) return argv[i] + option.size();
  }
  return "";
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  for (const fuzz::Parser& parser : all_parsers()) {
    if (parser.name == value_of("--parser=", *argc, *argv)) chosen = &parser;
  }
  if (!chosen) {
    for (const fuzz::Parser& parser : all_parsers()) std::puts(parser.name);
    std::exit(*argc > 1 ? 2 : 0);
  }

  const std::string corpus = value_of("--seeds=", *argc, *argv);
  for (const std::string& seed : chosen->seeds()) {
    if (!corpus.empty()) clkit::write_file(clkit::concat(corpus, "/seed-", clkit::hash_text(seed)), seed);
  }
  fuzz::require(mkdtemp(scratch.data()) != nullptr, "there is a folder for temporary files");
  std::atexit([] { std::filesystem::remove_all(scratch); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  chosen->parse(scratch + "/", std::string(data, data + size));
  return 0;
} catch (const clkit::InputError&) {
  return 0;
}
