#include <clkit/base/element.hpp>

#include <clkit/base/text.hpp>

namespace clkit {
namespace {

struct ScalarName {
  Scalar scalar;
  const char* name;
  uint32_t size;
};

constexpr ScalarName scalar_names[] = {
    {Scalar::int8, "char", 1},     {Scalar::uint8, "uchar", 1},    {Scalar::int16, "short", 2},
    {Scalar::uint16, "ushort", 2}, {Scalar::int32, "int", 4},      {Scalar::uint32, "uint", 4},
    {Scalar::int64, "long", 8},    {Scalar::uint64, "ulong", 8},   {Scalar::float16, "half", 2},
    {Scalar::float32, "float", 4}, {Scalar::float64, "double", 8},
};

}  // namespace

ElementType ElementType::named(const std::string& name) {
  const std::string spelled_out = "unsigned ";
  if (starts_with(name, spelled_out)) return named("u" + name.substr(spelled_out.size()));

  for (const ScalarName& entry : scalar_names) {
    if (!starts_with(name, entry.name)) continue;
    for (uint8_t width : {1, 2, 3, 4, 8, 16}) {
      const ElementType type{entry.scalar, width, entry.size * (width == 3 ? 4 : width)};
      if (type.name() == name) return type;
    }
  }
  return {};
}

std::string ElementType::name() const {
  for (const ScalarName& entry : scalar_names) {
    if (entry.scalar == scalar) return width == 1 ? entry.name : concat(entry.name, width);
  }
  return concat("struct of ", size, " bytes");
}

}  // namespace clkit
