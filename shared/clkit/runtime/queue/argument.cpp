// Drivers check only an argument's size. This checks its type, against the kernel's own signature.

#include <clkit/base/scalars.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/device/device_state.hpp>
#include <clkit/runtime/memory/allocation.hpp>
#include <clkit/runtime/program/offset_text.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

/// An integer must keep its value exactly. A real may round, but not overflow, and is never an integer.
template <class To, class From>
bool convert(From from, To& to) {
  if (std::is_integral_v<To> && !std::is_integral_v<From>) return false;
  const Conversion outcome = convert_scalar(from, to);
  return outcome == Conversion::exact || (outcome == Conversion::rounded && !std::is_integral_v<From>);
}

bool is_number(ElementType type) { return type.known() && type.width == 1; }

std::string describe(const Argument& argument) {
  switch (argument.kind) {
    case Argument::Kind::buffer: return argument.object ? "a buffer of " + argument.type.name() : "null";
    case Argument::Kind::local: return "local memory of " + argument.type.name();
    case Argument::Kind::sampler: return "a sampler";
    case Argument::Kind::image:
      return concat("a ", static_cast<const RawImage*>(argument.object)->dimensions(), "-D image");
    case Argument::Kind::value: break;
  }
  if (!is_number(argument.type)) return "a " + argument.type.name();
  return with_scalar_type(argument.type.scalar, [&](auto zero) {
    return concat("the ", argument.type.name(), " ", +load<decltype(zero)>(argument.object));
  });
}

/// ", where real is double", or "" if the type's name says it all.
std::string meaning_of(const Parameter& parameter) {
  if (parameter.type.size == 0 || ElementType::named(parameter.type_name).known()) return "";
  return concat(", where ", parameter.type_name, parameter.type.known() ? " is " : " is a ",
                parameter.type.name());
}

/// Binds one argument to one parameter. Without `sub_buffers` it only checks it.
class Binding {
 public:
  Binding(const KernelState& kernel, cl_uint index, const Argument& argument,
          std::vector<MemoryHandle>* sub_buffers)
      : kernel_(kernel),
        index_(index),
        parameter_(kernel.parameters[index]),
        argument_(argument),
        sub_buffers_(sub_buffers) {}

  void bind() const {
    switch (argument_.kind) {
      case Argument::Kind::value: return bind_value();
      case Argument::Kind::buffer: return bind_buffer(static_cast<const RawBuffer*>(argument_.object));
      case Argument::Kind::local: return bind_local();
      case Argument::Kind::image: return bind_image(*static_cast<const RawImage*>(argument_.object));
      case Argument::Kind::sampler: return bind_sampler(*static_cast<const Sampler*>(argument_.object));
    }
  }

 private:
  using Kind = Parameter::Kind;

  [[noreturn]] void refuse(const std::string& remark = "", cl_int code = CL_INVALID_ARG_VALUE) const {
    throw Error(
        concat("cannot run ", kernel_.name, ": parameter ", index_ + 1, " is `", parameter_.declaration(),
               "`", meaning_of(parameter_), ", but the argument is ", describe(argument_), remark),
        code);
  }

  void require_kind(Kind kind) const {
    if (parameter_.kind == kind || parameter_.kind == Kind::unknown) return;
    refuse(parameter_.kind == Kind::local ? ". Pass clkit::Local<T>(count)." : "");
  }

  [[noreturn]] void refuse_layout() const {
    refuse(". Give both the same members, and mind that a float3 has the size and alignment of a float4.",
           CL_INVALID_ARG_SIZE);
  }

  // Only the scalar must agree, so that a kernel may walk a buffer of float as float4. Numbers may stand
  // for structs and the other way round, and bytes for a type of the kernel's own that is more than a number.
  void require_pointee() const {
    const ElementType given = argument_.type, wanted = parameter_.type;
    if (given == wanted || given.size == 0 || wanted.size == 0) return;
    if (!given.known() || !wanted.known()) {
      const ElementType vector = given.known() ? given : wanted, record = given.known() ? wanted : given;
      if (vector.known() ? vector.width == 3 && record.size % vector.size != 0 : given.size != wanted.size)
        refuse_layout();
      return;
    }
    const bool raw_half =
        given.scalar == Scalar::uint16 && wanted.scalar == Scalar::float16;  // cl_half is a ushort
    if (given.scalar == wanted.scalar || raw_half) return;
    if (given.size == 1 && wanted.width > 1 && !ElementType::named(parameter_.type_name).known()) return;
    refuse(". If the kernel should see the same bytes as another type, say so with as<T>().");
  }

  void require_device(const Device& owner) const {
    if (owner == kernel_.device) return;
    require_same_device(
        kernel_.device, owner,
        concat("the argument for `", parameter_.declaration(), "` of ", kernel_.name).c_str());
  }

  void set(size_t size, const void* value) const {
    if (!sub_buffers_) return;
    const cl_int status = clSetKernelArg(kernel_.handle.get(), index_, size, value);
    if (status == CL_INVALID_ARG_SIZE)
      refuse(concat(", and ", size, " bytes is the wrong size for it"), status);
    if (status != CL_SUCCESS) refuse(concat(", which the driver refuses: ", status_name(status)), status);
  }

  template <class Object>
  void set_handle(Object* handle) const {
    set(sizeof(Object*), &handle);  // NOLINT(bugprone-sizeof-expression): the handle is the argument
  }

  void bind_value() const {
    require_kind(Kind::value);
    const ElementType given = argument_.type, wanted = parameter_.type;
    if (is_number(given) && is_number(wanted) && given != wanted) return bind_converted();

    // Sizes, not widths: cl_float3 and cl_float4 are one type.
    const bool scalars_differ = given.known() && given.scalar != wanted.scalar;
    if (wanted.known() && (scalars_differ || given.size != wanted.size)) refuse();
    if (wanted.size != 0 && given.size != wanted.size) refuse_layout();
    set(given.size, argument_.object);
  }

  void bind_converted() const {
    with_scalar_type(argument_.type.scalar, [&](auto from) {
      with_scalar_type(parameter_.type.scalar, [&](auto to) {
        if (!convert(load<decltype(from)>(argument_.object), to)) {
          const bool needs_rounding = argument_.type.is_floating() && parameter_.type.is_integer();
          refuse(needs_rounding ? ". Round it to an integer first." : ", which does not fit");
        }
        set(sizeof to, &to);
      });
    });
  }

  void bind_buffer(const RawBuffer* buffer) const {
    if (parameter_.kind != Kind::constant) require_kind(Kind::global);
    require_pointee();
    if (buffer && buffer->moved_from()) refuse(" that has been moved from");
    if (!buffer || buffer->empty()) return set_pointer(nullptr, 0);

    require_device(buffer->device());
    const uint64_t limit = kernel_.device.info().constant_memory;
    if (parameter_.kind == Kind::constant && buffer->bytes() > limit) {
      refuse(concat(" with ", buffer->bytes(), " bytes, and the device has ", limit,
                    " of constant memory. Declare it `global const`."),
             CL_OUT_OF_RESOURCES);
    }
    if (!sub_buffers_) return;

    // A driver counts the whole of a `constant` buffer against its limit.
    const bool whole_fits = parameter_.kind != Kind::constant || buffer->allocation().bytes <= limit;
    const size_t offset = buffer->byte_offset();
    if (whole_fits && (offset == 0 || kernel_.takes_offsets))
      return set_pointer(buffer->allocation().memory.get(), offset);
    const size_t rest = kernel_.takes_offsets ? offset % kernel_.device.info().buffer_alignment : 0;
    sub_buffers_->push_back(
        sub_buffer_for_launch(buffer->allocation(), offset - rest, rest + buffer->bytes()));
    set_pointer(sub_buffers_->back().get(), rest);
  }

  void set_pointer(cl_mem memory, cl_ulong offset) const {
    set_handle(memory);
    if (!kernel_.takes_offsets) return;
    const std::vector<Parameter>& all = kernel_.parameters;
    const cl_uint hidden = all.size() + std::count_if(all.begin(), all.begin() + index_, takes_buffer);
    check(clSetKernelArg(kernel_.handle.get(), hidden, sizeof offset, &offset), "set a slice's offset");
  }

  void bind_local() const {
    require_kind(Kind::local);
    require_pointee();
    set(std::max<size_t>(argument_.local_count, 1) * argument_.type.size, nullptr);
  }

  void bind_image(const RawImage& image) const {
    if (!is_unsettled_value()) require_kind(Kind::image);
    if (parameter_.type_name == (image.dimensions() == 2 ? "image3d_t" : "image2d_t")) refuse();
    require_device(image.device());
    set_handle(image.get());
  }

  void bind_sampler(const Sampler& sampler) const {
    if (!is_unsettled_value()) require_kind(Kind::sampler);
    require_device(sampler.device());
    set_handle(sampler.get());
  }

  // The compiler gave no answer, so it may be a typedef of anything.
  bool is_unsettled_value() const { return parameter_.kind == Kind::value && parameter_.type.size == 0; }

  const KernelState& kernel_;
  cl_uint index_;
  const Parameter& parameter_;
  const Argument& argument_;
  std::vector<MemoryHandle>* sub_buffers_;
};

// Some drivers abort the process when a launch asks for too much.
void check_local_memory(const KernelState& kernel, Span<const Argument> arguments) {
  double passed = 0;
  for (const Argument& argument : arguments) passed += 1.0 * argument.local_count * argument.type.size;
  const uint64_t limit =
      passed > 0 ? kernel.device.info().local_memory : kernel.device.traits().static_local_memory;
  if (kernel.local_memory + passed <= limit) return;
  throw Error(
      concat("cannot run ", kernel.name, ": it needs ", format("%.0f", kernel.local_memory + passed),
             " bytes of local memory, and ", kernel.device.name(), " has ", limit, ". Use smaller tiles."),
      CL_OUT_OF_RESOURCES);
}

void check_and_bind(const KernelState& kernel, Span<const Argument> arguments,
                    std::vector<MemoryHandle>* sub_buffers) {
  const std::vector<Parameter>& parameters = kernel.parameters;
  if (arguments.size() != parameters.size()) {
    const bool too_few = arguments.size() < parameters.size();
    throw Error(
        concat("cannot run ", kernel.signature(), ": it takes ", parameters.size(), " arguments, but got ",
               arguments.size(),
               too_few ? "; none is left for `" + parameters[arguments.size()].declaration() + "`" : ""),
        CL_INVALID_KERNEL_ARGS);
  }
  check_local_memory(kernel, arguments);
  for (cl_uint index = 0; index < arguments.size(); ++index)
    Binding(kernel, index, arguments[index], sub_buffers).bind();
}

}  // namespace

void check_arguments(const KernelState& kernel, Span<const Argument> arguments) {
  check_and_bind(kernel, arguments, nullptr);
}

std::vector<MemoryHandle> bind_arguments(const KernelState& kernel, Span<const Argument> arguments) {
  std::vector<MemoryHandle> sub_buffers;
  check_and_bind(kernel, arguments, &sub_buffers);
  return sub_buffers;
}

}  // namespace clkit::detail
