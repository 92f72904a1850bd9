#include <clkit/array/formula.hpp>

#include <clkit/base/scalars.hpp>

#include <algorithm>
#include <cctype>
#include <cstdio>

namespace clkit::detail {
namespace {

const char* const name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

bool mentions_index(const std::string& text) {
  for (size_t at = 0, end; (at = text.find_first_of(name_letters, at)) != std::string::npos; at = end) {
    end = std::min(text.find_first_not_of(name_letters, at), text.size());
    if (text[at] == 'i' && end == at + 1) return true;
  }
  return false;
}

bool is_narrow_float(const RawView& array) { return array.is_bfloat16 || array.type() == element_type<half>; }

/// The type in which the text sees an operand.
std::string type_in_text(const Operand& operand) {
  if (!operand.array) return operand.number_type.name();
  return is_narrow_float(*operand.array) ? "float" : operand.array->type().name();
}

/// The function that makes that type of an array's bits.
std::string decoder_of(const RawView& array) {
  if (!is_narrow_float(array)) return "as_" + array.type().name();
  return array.is_bfloat16 ? "clkit_from_bfloat16" : "clkit_from_half";
}

/// The text that makes an element of this array of a `value`.
std::string encoding_of(const RawView& array) {
  if (is_narrow_float(array)) return array.is_bfloat16 ? "clkit_to_bfloat16(value)" : "clkit_to_half(value)";
  return concat(array.type().width == 1 ? "(" + array.type().name() + ")" : "convert_" + array.type().name(),
                "(value)");
}

size_t lanes_for(const Traits& traits, size_t element_bytes) {
  if (element_bytes == 16) return 1;
  const size_t vector_bytes = traits.target == Target::cpu ? 64 : 16;
  return std::min<size_t>(vector_bytes / element_bytes, traits.target == Target::mali ? 4 : 16);
}

}  // namespace

Shape shape_of(const Checks& checks, const Expression& expression) {
  std::vector<std::pair<std::string, Shape>> shapes;
  for (const Operand& operand : expression.operands) {
    if (operand.array) shapes.emplace_back(operand.name, operand.array->shape());
  }
  return checks.common_shape(shapes);
}

Expression checked(Checks& checks, Expression expression, const Shape& shape) {
  if (trim(expression.text).empty()) checks.refuse("the expression has no text");
  size_t arrays = 0;
  for (Operand& operand : expression.operands) {
    const std::string& name = operand.name;
    const auto is_namesake = [&](const Operand& other) { return other.name == name; };
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) ||
        name.find_first_not_of(name_letters) != std::string::npos) {
      checks.refuse(concat("\"", name, "\" cannot be a name in OpenCL C"));
    }
    if (std::count_if(expression.operands.begin(), expression.operands.end(), is_namesake) > 1)
      checks.refuse(concat("two operands are called ", name));
    if (!operand.array) continue;

    const ElementType type = operand.array->type();
    if (!type.known() || type.size > 16)
      checks.refuse(concat(name, " holds ", type.name(), ", which is not a number"));
    if (++arrays > most_arrays)
      checks.refuse(concat("an expression may have up to ", most_arrays, " arrays"));
    checks.require_arithmetic(type);
    operand.array = checks.reads(name, *operand.array, shape, shape.size());
  }
  return expression;
}

Formula::Formula(const Device& device, Expression expression, RawView output, ElementType stored)
    : device_(device), expression_(std::move(expression)), output_(std::move(output)), stored_(stored) {
  size_t largest = stored.size;
  bool has_doubles = output_.type().scalar == Scalar::float64;
  has_index_ = mentions_index(expression_.text);
  for (const Operand& operand : expression_.operands) {
    if (operand.name == "i") has_index_ = false;
    if (!operand.array) continue;
    const ElementType type = arrays_.emplace_back(*operand.array).type();
    largest = std::max<size_t>(largest, type.size);
    has_doubles |= type.scalar == Scalar::float64;
  }
  lanes_ = lanes_for(device.traits(), largest);

  // As in NumPy, a number such as 0.5 does not make floats into doubles.
  for (Operand& operand : expression_.operands) {
    if (!has_doubles && operand.number_type == element_type<double>)
      operand = Operand(operand.name, static_cast<float>(load<double>(operand.number)));
  }
}

size_t Formula::lead_slot() const {
  const auto lead = std::max_element(arrays_.begin(), arrays_.end(), [](const RawView& a, const RawView& b) {
    return a.layout.extent() < b.layout.extent();
  });
  return arrays_.empty() ? index_slot : first_array_slot + (lead - arrays_.begin());
}

Place Formula::start() const {
  Place place{output_.buffer.offset()};
  for (size_t k = 0; k < arrays_.size(); ++k) place[first_array_slot + k] = arrays_[k].buffer.offset();
  return place;
}

std::vector<Axis> Formula::axes() const {
  std::vector<Axis> axes(output_.rank());
  size_t index_step = has_index_ ? 1 : 0;
  for (size_t axis = axes.size(); axis-- > 0; index_step *= axes[axis].length) {
    axes[axis] = {output_.shape()[axis], {output_.layout.strides[axis], index_step}};
    for (size_t k = 0; k < arrays_.size(); ++k)
      axes[axis].step[first_array_slot + k] = arrays_[k].layout.strides[axis];
  }
  return axes;
}

void Formula::add_defines(Defines& defines) const {
  std::string arrays, numbers;
  size_t array_count = 0, number_count = 0;
  for (const Operand& operand : expression_.operands) {
    if (operand.array) {
      arrays += concat("X(", array_count++, ", ", operand.name, ", ", type_in_text(operand), ", ",
                       bits_of(operand.array->type().size).name(), ", ", decoder_of(*operand.array), ")");
    } else {
      numbers += concat("X(", number_count++, ", ", operand.name, ", ", type_in_text(operand), ")");
    }
  }
  defines.insert(defines.end(),
                 {{"ARRAYS(X)", arrays},
                  {"ARRAY_COUNT", array_count},
                  {"NUMBERS(X)", numbers},
                  {"INDEX_NAME", has_index_ ? "i" : "clkit_index"},
                  {"FORMULA", expression_.text},
                  {"RESULT", stored_.name()},
                  {"COMPONENTS", output_.type().width},
                  {"ENCODE(value)", concat("as_", stored_.name(), "(", encoding_of(output_), ")")},
                  {"CLKIT_LANES", lanes_}});
}

// In a kernel the text is a macro, and the compiler's remarks are about the kernel. Here it stands alone.
void Formula::look_for_mistake() const {
  const std::string result = type_in_text({"", output_}), text = join(split(expression_.text, "\r\n"), " ");
  std::string source = "#pragma clang diagnostic error \"-Wimplicit-function-declaration\"\nvoid formula(";
  for (const Operand& operand : expression_.operands)
    source += concat(type_in_text(operand), " ", operand.name, ", ");
  source +=
      concat("ulong ", has_index_ ? "i" : "clkit_index", ") { enum { clkit_components = vec_step((\n", text,
             "\n)) };\n_Static_assert(clkit_components == ", output_.type().width, ", \"\"); }\n");
  constexpr size_t text_line = 3, assertion_line = 5;
  try {
    Program::from_source(device_, source);
  } catch (const Error& failure) {
    for (const std::string& remark : split(failure.what(), "\n")) {
      size_t line = 0, column = 0;
      int cause = 0;
      std::sscanf(remark.c_str(), "<text>:%zu:%zu: error: %n", &line, &column, &cause);
      if (cause == 0) continue;
      if (line == assertion_line) {
        throw Error(concat("the expression \"", text, "\" cannot give the output's ", result,
                           ": its value has another number of components"),
                    failure.code());
      }
      if (line < text_line)
        throw Error(concat("an operand of \"", text, "\" cannot be declared: ", remark.substr(cause)),
                    failure.code());
      if (line > text_line) column = text.size() + 1;  // the text stops too soon
      throw Error(concat("the expression has a mistake at column ", column, ": ", remark.substr(cause),
                         "\n  ", text, "\n  ", std::string(column - 1, ' '), "^"),
                  failure.code());
    }
  }
}

Event Formula::launch(const Queue& queue, const Kernel& kernel, size_t group, const RawBuffer& out,
                      const Grid& grid, std::initializer_list<Argument> rest) const {
  std::vector<RawBuffer> buffers;
  buffers.reserve(arrays_.size() + 1);
  std::vector<Argument> arguments;
  arguments.reserve(expression_.operands.size() + 2 + rest.size());
  const auto add = [&](const RawBuffer& buffer, ElementType type) {
    arguments.push_back(Argument::of(buffers.emplace_back(buffer.whole().as(type))));
  };
  for (const RawView& array : arrays_) add(array.buffer, bits_of(array.type().size));
  for (const Operand& operand : expression_.operands) {
    if (!operand.array) arguments.push_back({Argument::Kind::value, operand.number_type, operand.number});
  }
  add(out, stored_);
  const size_t grid_argument = arguments.size();
  arguments.emplace_back();
  arguments.insert(arguments.end(), rest);

  Event last;
  for (const Grid& part : grid.launches()) {
    const std::vector<uint64_t> words = part.for_kernel(arrays_.size());
    const ElementType type{Scalar::unknown, 1, static_cast<uint32_t>(8 * words.size())};
    arguments[grid_argument] = {Argument::Kind::value, type, words.data()};
    last = queue.launch(kernel, cover(part.work_items()).groups(group), {arguments.data(), arguments.size()});
  }
  return last;
}

}  // namespace clkit::detail
