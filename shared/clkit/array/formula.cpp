#include <clkit/array/formula.hpp>

#include <clkit/base/scalars.hpp>

#include <algorithm>
#include <cctype>

namespace clkit::detail {
namespace {

bool is_in_name(unsigned char letter) { return letter == '_' || (letter < 128 && std::isalnum(letter)); }

/// The function that makes the text's type of an array's bits.
std::string decoder_of(const RawView& array) {
  if (!is_narrow_float(array)) return "as_" + array.type().name();
  return array.is_bfloat16 ? "clkit_from_bfloat16" : "clkit_from_half";
}

/// Adds "X(a,b)" to a list for formula.h.
void add_entry(std::string& list, std::initializer_list<std::string_view> fields) {
  list.reserve(256);
  list += "X(";
  for (const std::string_view field : fields) list.append(field).push_back(',');
  list.back() = ')';
}

size_t lanes_for(const Traits& traits, size_t element_bytes) {
  if (element_bytes == 16) return 1;
  const size_t vector_bytes = traits.target == Target::cpu ? 64 : 16;
  return std::min<size_t>(vector_bytes / element_bytes, traits.target == Target::mali ? 4 : 16);
}

/// Whether the text has this name, and no operand does.
bool mentions(const Expression& expression, std::string_view name) {
  for (const Operand& operand : expression.operands) {
    if (operand.name == name) return false;
  }
  const std::string& text = expression.text;
  for (size_t at = 0; (at = text.find(name, at)) != std::string::npos; ++at) {
    if ((at == 0 || !is_in_name(text[at - 1])) && !is_in_name(text[at + name.size()])) return true;
  }
  return false;
}

}  // namespace

bool is_narrow_float(const RawView& array) { return array.is_bfloat16 || array.type() == element_type<half>; }

bool uses_index(const Expression& expression) { return mentions(expression, "i"); }

std::string type_in_text(const Operand& operand) {
  if (!operand.array) return operand.number_type.name();
  return is_narrow_float(*operand.array) ? "float" : operand.array->type().name();
}

std::string encoding_of(const RawView& array, const std::string& value) {
  if (is_narrow_float(array))
    return concat(array.is_bfloat16 ? "clkit_to_bfloat16(" : "clkit_to_half(", value, ")");
  const std::string type = array.type().name();
  return concat(array.type().width == 1 ? "(" + type + ")(" : "convert_" + type + "(", value, ")");
}

Shape shape_of(const Checks& checks, const Expression& expression) {
  const Shape* only = nullptr;
  const auto agrees = [&](const Operand& operand) {
    return !operand.array || operand.array->shape() == *(only = only ? only : &operand.array->shape());
  };
  if (std::all_of(expression.operands.begin(), expression.operands.end(), agrees) && only) return *only;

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
        !std::all_of(name.begin(), name.end(), is_in_name)) {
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

Formula::Formula(const Device& device, Expression expression, RawView output, ElementType stored,
                 std::optional<Encoding> encoding)
    : device_(device),
      expression_(std::move(expression)),
      output_(std::move(output)),
      stored_(stored),
      encoding_(std::move(encoding)),
      has_index_(uses_index(expression_)) {
  // A position that is packed beside a 32-bit value should not halve the loads.
  size_t largest = has_positions() && stored.size == 8 ? 4 : stored.size;
  arrays_.reserve(expression_.operands.size());
  bool has_doubles = output_.type().scalar == Scalar::float64;
  for (const Operand& operand : expression_.operands) {
    if (!operand.array) continue;
    const ElementType type = arrays_.emplace_back(*operand.array).type();
    largest = std::max<size_t>(largest, type.size);
    has_doubles |= type.scalar == Scalar::float64;
  }
  lanes_ = lanes_for(device.traits(), largest);

  fits_narrow_places_ = output_.size() <= INT32_MAX;
  // A Mali has too few registers for 64-bit places, and seldom the memory to need them.
  prefers_narrow_places_ = device.traits().target == Target::mali;
  reaches(output_.buffer);
  for (const RawView& array : arrays_) reaches(array.buffer);

  // As in NumPy, a number such as 0.5 does not make floats into doubles.
  for (Operand& operand : expression_.operands) {
    if (!has_doubles && operand.number_type == element_type<double>)
      operand = Operand(operand.name, static_cast<float>(load<double>(operand.number)));
  }
}

void Formula::reaches(const RawBuffer& buffer) {
  fits_narrow_places_ = fits_narrow_places_ && buffer.offset() + buffer.size() <= INT32_MAX;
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
    if (has_positions())
      axes[axis].step.at(first_array_slot + arrays_.size()) = encoding_->position_steps[axis];
  }
  return axes;
}

void Formula::add_defines(Defines& defines) const {
  std::string arrays, numbers;
  size_t array_count = 0, number_count = 0;
  for (const Operand& operand : expression_.operands) {
    if (operand.array) {
      add_entry(arrays, {std::to_string(array_count++), operand.name, type_in_text(operand),
                         bits_of(operand.array->type().size).name(), decoder_of(*operand.array)});
    } else {
      add_entry(numbers, {std::to_string(number_count++), operand.name, type_in_text(operand)});
    }
  }
  if (!expression_.functions.empty()) defines.emplace_back("#include", expression_.functions);
  if (device_.traits().target == Target::cpu &&
      (mentions(expression_, "exp") || mentions(expression_, "tanh") || mentions(expression_, "log")))
    defines.emplace_back("INLINE_MATH", 1);
  defines.reserve(defines.size() + 11);
  defines.emplace_back("ARRAYS(X)", std::move(arrays));
  defines.emplace_back("ARRAY_COUNT", array_count);
  defines.emplace_back("POSITIONS", has_positions());
  defines.emplace_back("NARROW_PLACES", has_narrow_places());
  defines.emplace_back("NUMBERS(X)", std::move(numbers));
  defines.emplace_back("INDEX_NAME", has_index_ ? "i" : "clkit_index");
  defines.emplace_back("FORMULA", expression_.text);
  defines.emplace_back("RESULT", stored_.name());
  defines.emplace_back("COMPONENTS", components());
  const std::string converted = is_rounded_last() ? "(float)(value)" : encoding_of(output_, "value");
  defines.emplace_back("ENCODE(value)",
                       encoding_ ? encoding_->text : "as_" + stored_.name() + "(" + converted + ")");
  defines.emplace_back("CLKIT_LANES", lanes_);
}

Event Formula::launch(const Queue& queue, const Kernel& kernel, const Range& range, const Grid& grid,
                      std::initializer_list<Argument> rest) const {
  std::vector<RawBuffer> buffers;
  buffers.reserve(arrays_.size());
  std::vector<Argument> arguments;
  arguments.reserve(expression_.operands.size() + 1 + rest.size());
  for (const RawView& array : arrays_)
    arguments.push_back(
        Argument::of(buffers.emplace_back(array.buffer.whole().as(bits_of(array.type().size)))));
  for (const Operand& operand : expression_.operands) {
    if (!operand.array) arguments.push_back({Argument::Kind::value, operand.number_type, operand.number});
  }
  const std::vector<uint32_t> words = grid.for_kernel(arrays_.size() + has_positions(), has_narrow_places());
  const ElementType grid_type{Scalar::unknown, 1, static_cast<uint32_t>(4 * words.size())};
  arguments.push_back({Argument::Kind::value, grid_type, words.data()});
  arguments.insert(arguments.end(), rest);
  return queue.launch(kernel, range, {arguments.data(), arguments.size()});
}

}  // namespace clkit::detail
