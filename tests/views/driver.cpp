// With --serve, each line of input is a call, in words parted by tabs, and is answered by "ok" or an error.
// An array is TYPE:FILE:OFFSET:SHAPE:STRIDES. Without it, this runs the folder's tests.

#include "driver.hpp"

#include <clkit/base/files.hpp>

#include <iostream>

namespace test {
namespace {

template <class Integer>
std::vector<Integer> numbers_of(const std::string& text) {
  std::vector<Integer> numbers;
  for (const std::string& number : clkit::split(text, "(), ")) numbers.push_back(std::stoll(number));
  return numbers;
}

void serve() {
  std::cout << describe(device()) << std::endl;
  for (std::string line; std::getline(std::cin, line);) {
    try {
      const std::vector<std::string> words = clkit::split(line, "\t");
      Call call({words.begin() + 1, words.end()});
      Operation::all().at(words[0])(call);
      call.finish();
      std::cout << "ok" << std::endl;
    } catch (const clkit::Error& failure) {
      std::cout << clkit::join(clkit::split(failure.what(), "\n"), "\t") << std::endl;
    }
  }
}

}  // namespace

std::map<std::string, void (*)(Call&)>& Operation::all() {
  static std::map<std::string, void (*)(Call&)> operations;
  return operations;
}

Call::Call(const std::vector<std::string>& words) : words_(words) {}

clkit::Axes Call::axes(size_t index) const { return clkit::Axes(numbers_of<int>(text(index))); }

clkit::RawView Call::view(size_t index) {
  const std::vector<std::string> parts = clkit::split(text(index), ":");
  if (!buffers_.count(parts[1]))
    buffers_[parts[1]] = queue().upload(clkit::read_file(parts[1])).as<uint8_t>();

  const bool bfloat16 = parts[0] == "bfloat16";
  clkit::ElementType type = clkit::ElementType::named(bfloat16 ? "ushort" : parts[0]);
  if (!type.known()) type.size = std::stoul(parts[0]);  // a struct of that many bytes
  const clkit::RawBuffer whole = clkit::RawBuffer(buffers_[parts[1]]).as(type);
  const size_t offset = std::stoul(parts[2]);
  return {whole.slice(offset, whole.size() - offset),
          clkit::Layout(numbers_of<size_t>(parts[3]), numbers_of<size_t>(parts[4])), bfloat16};
}

void Call::finish() const {
  for (const auto& [file, buffer] : buffers_) {
    const std::vector<char> bytes = queue().download(buffer.as<char>());
    clkit::write_file(file, std::string(bytes.begin(), bytes.end()));
  }
}

}  // namespace test

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == std::string("--serve")) return test::serve(), 0;
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
