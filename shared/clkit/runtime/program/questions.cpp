#include <clkit/runtime/program/questions.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/program/source_lines.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

using Kind = Parameter::Kind;

// An inline function that nothing calls is parsed, but costs no code.
const char* const skip_kernels = R"(#ifndef kernel
#define kernel inline kernel
#define CLKIT_SKIPS_KERNEL
#endif
#ifndef __kernel
#define __kernel inline __kernel
#define CLKIT_SKIPS___KERNEL
#endif
)";

// A driver tells a kernel's required group size without a launch, so that carries the answer: the type's
// size, its Scalar and its width, each plus one. A sampler has a width of one and no Scalar.
const char* const describe_types = R"(
#ifdef CLKIT_SKIPS_KERNEL
#undef kernel
#endif
#ifdef CLKIT_SKIPS___KERNEL
#undef __kernel
#endif
#undef float
#undef double
#define CLKIT_SAME(T, S) __builtin_types_compatible_p(T, S)
#define CLKIT_WIDTH_IF(T, S) (CLKIT_SAME(T, S) + 2 * CLKIT_SAME(T, S##2) + 3 * CLKIT_SAME(T, S##3) + \
    4 * CLKIT_SAME(T, S##4) + 8 * CLKIT_SAME(T, S##8) + 16 * CLKIT_SAME(T, S##16))
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLKIT_WIDTH_IF_HALF(T) CLKIT_WIDTH_IF(T, half)
#else
#define CLKIT_WIDTH_IF_HALF(T) CLKIT_SAME(T, half)
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLKIT_WIDTH_IF_DOUBLE(T) CLKIT_WIDTH_IF(T, double)
#else
#define CLKIT_WIDTH_IF_DOUBLE(T) 0
#endif
#define CLKIT_SUM_OVER_SCALARS(F, T) (F(1, (CLKIT_WIDTH_IF(T, char) | CLKIT_SAME(T, signed char))) + \
    F(2, CLKIT_WIDTH_IF(T, uchar)) + F(3, CLKIT_WIDTH_IF(T, short)) + F(4, CLKIT_WIDTH_IF(T, ushort)) + \
    F(5, CLKIT_WIDTH_IF(T, int)) + F(6, CLKIT_WIDTH_IF(T, uint)) + F(7, CLKIT_WIDTH_IF(T, long)) + \
    F(8, CLKIT_WIDTH_IF(T, ulong)) + F(9, CLKIT_WIDTH_IF_HALF(T)) + F(10, CLKIT_WIDTH_IF(T, float)) + \
    F(11, CLKIT_WIDTH_IF_DOUBLE(T)) + F(0, CLKIT_SAME(T, sampler_t)))
#define CLKIT_TERM_OF_SCALAR(scalar, width) (width ? scalar : 0)
#define CLKIT_TERM_OF_WIDTH(scalar, width) width
#define CLKIT_DESCRIBE(name, T) __kernel __attribute__((reqd_work_group_size(1 + sizeof(T), \
    1 + CLKIT_SUM_OVER_SCALARS(CLKIT_TERM_OF_SCALAR, T), 1 + CLKIT_SUM_OVER_SCALARS(CLKIT_TERM_OF_WIDTH, T)))) \
    void name(__global int* clkit_unused) {}
)";
static_assert(static_cast<int>(Scalar::int8) == 1 && static_cast<int>(Scalar::float64) == 11);

constexpr size_t longest_answer = 1 << 16;

const char* const copy_answer = R"(
kernel void clkit_tell(global char* clkit_out) {
  for (uint clkit_at = 0; clkit_at < sizeof clkit_answer && clkit_at < CLKIT_LONGEST_ANSWER; ++clkit_at)
    clkit_out[clkit_at] = clkit_answer[clkit_at];
}
)";

Kind kind_of(const std::string& type, cl_kernel_arg_address_qualifier space) {
  if (!contains(type, "*")) {
    if (type == "sampler_t") return Kind::sampler;
    const bool is_image = space == CL_KERNEL_ARG_ADDRESS_GLOBAL || type == "image2d_t" || type == "image3d_t";
    return is_image ? Kind::image : Kind::value;
  }
  return space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? Kind::constant
         : space == CL_KERNEL_ARG_ADDRESS_LOCAL  ? Kind::local
                                                 : Kind::global;
}

Parameter read_parameter(cl_kernel kernel, cl_uint index) {
  Parameter parameter;
  cl_kernel_arg_address_qualifier space;
  if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, nullptr) !=
      CL_SUCCESS) {
    return parameter;  // drivers need not keep signatures in binaries
  }

  const std::string type = query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  parameter.name = query_text(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
  parameter.type_name = trim(type.substr(0, type.rfind('*')));
  parameter.kind = kind_of(type, space);
  parameter.type = ElementType::named(parameter.type_name);
  parameter.is_const =
      CL_KERNEL_ARG_TYPE_CONST & query_value<cl_kernel_arg_type_qualifier>(clGetKernelArgInfo, kernel, index,
                                                                           CL_KERNEL_ARG_TYPE_QUALIFIER);
  return parameter;
}

bool is_unsettled(const Parameter& parameter) {
  return (parameter.kind == Kind::value || parameter.is_pointer()) && !parameter.type.known() &&
         parameter.type_name != "void";
}

using Descriptions = std::map<std::string, Range::Sizes>;

/// A name is left out if the compiler cannot measure it, as for a struct that is only declared.
Descriptions describe(const Build& build, const std::string& text, const std::vector<std::string>& names) {
  std::string question = concat(skip_kernels, text, describe_types);
  for (size_t index = 0; index < names.size(); ++index) {
    const std::string last_word = identifier_at(names[index], names[index].rfind(' ') + 1);
    if (!last_word.empty()) question += concat("#undef ", last_word, "\n");  // it may be a macro by now
    question += concat("CLKIT_DESCRIBE(clkit_type", index, ", ", names[index], ")\n");
  }

  Descriptions descriptions;
  Build probe(build.device, build.notes.name, build.notes.options + " -w");
  const bool answered = probe.compile(question) == CL_SUCCESS;
  for (size_t index = 0; index < names.size(); ++index) {
    const KernelHandle kernel = answered ? probe.kernel(concat("clkit_type", index)) : KernelHandle();
    if (kernel.get()) {
      descriptions[names[index]] = query_value<Range::Sizes>(
          clGetKernelWorkGroupInfo, kernel.get(), build.device.get(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    } else if (!answered && names.size() > 1) {
      descriptions.merge(describe(build, text, {names[index]}));
    }
  }
  return descriptions;
}

void settle(Parameter& parameter, const Range::Sizes& description) {
  if (description[0] == 0) return;
  const ElementType type{static_cast<Scalar>(description[1] - 1), static_cast<uint8_t>(description[2] - 1),
                         static_cast<uint32_t>(description[0] - 1)};
  if (type.known()) {
    parameter.type = type;
  } else if (type.width == 1) {
    parameter.kind = Kind::sampler;
  } else {
    parameter.type.size = type.size;
  }
}

}  // namespace

Signatures read_signatures(const Build& build, const std::string& text, bool trusts_structs) {
  Signatures signatures;
  std::set<std::string> unsettled;
  for (const std::string& name : build.kernel_names()) {
    const KernelHandle kernel = build.kernel(name);
    if (!kernel.get()) continue;  // Program::kernel() says why, if it is asked for this one
    std::vector<Parameter>& parameters = signatures[name];
    parameters.resize(query_value<cl_uint>(clGetKernelInfo, kernel.get(), CL_KERNEL_NUM_ARGS));
    for (cl_uint index = 0; index < parameters.size(); ++index) {
      parameters[index] = read_parameter(kernel.get(), index);
      const Parameter& parameter = parameters[index];
      const bool is_trusted = trusts_structs && (parameter.is_pointer() ||
                                                 contains(text, concat("\n} ", parameter.type_name, ";")));
      if (is_unsettled(parameter) && !is_trusted) unsettled.insert(parameter.type_name);
    }
  }
  if (unsettled.empty()) return signatures;

  Descriptions descriptions = describe(build, text, {unsettled.begin(), unsettled.end()});
  for (auto& [name, parameters] : signatures) {
    for (Parameter& parameter : parameters) {
      if (is_unsettled(parameter)) settle(parameter, descriptions[parameter.type_name]);
    }
  }
  return signatures;
}

// On the bare API, so that no trace shows it and no check of the debug build waits for it.
std::string read_answer(const Device& device, const std::string& options, const std::string& text) {
  Build build(device, "a question about macros", options);
  if (build.compile_quietly(concat(text, "#define CLKIT_LONGEST_ANSWER ", longest_answer, copy_answer)) !=
      CL_SUCCESS)
    return "";

  static std::mutex one_at_a_time;  // see LaunchHistory
  const std::lock_guard<std::mutex> lock(one_at_a_time);
  const char* const action = "ask the compiler what a macro stands for";
  std::string answer(longest_answer, '\0');
  cl_int status;
  const KernelHandle kernel = build.kernel("clkit_tell", &status);
  check(status, action);
  const QueueHandle queue(clCreateCommandQueue(device.context(), device.get(), 0, &status));
  check(status, action);
  const MemoryHandle memory(
      clCreateBuffer(device.context(), CL_MEM_COPY_HOST_PTR, answer.size(), answer.data(), &status));
  check(status, action);

  cl_mem out = memory.get();
  const size_t one = 1;
  check(clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &out), action);
  check(clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &one, &one, 0, nullptr, nullptr),
        action);
  check(clEnqueueReadBuffer(queue.get(), out, CL_TRUE, 0, answer.size(), answer.data(), 0, nullptr, nullptr),
        action);
  return answer.substr(0, answer.find('\0'));
}

}  // namespace clkit::detail
