#include <clkit/runtime/program.hpp>

#include <clkit/base/files.hpp>
#include <clkit/runtime/embedded.hpp>
#include <clkit/runtime/kernel_state.hpp>
#include <clkit/runtime/sm90a.hpp>
#include <clkit/runtime/source.hpp>

#include <cmath>
#include <filesystem>
#include <map>

namespace clkit {

struct detail::ProgramState {
  ProgramState(const Device& owner, std::string file) : device(owner), name(std::move(file)) {}

  Device device;
  std::string name, source, log;
  ProgramHandle handle;

  std::mutex mutex;
  std::map<std::string, Kernel> kernels;
};

namespace {

// Hexadecimal, so that the kernel gets exactly the host's value, whatever the locale.
std::string literal(double number, const char* suffix) {
  if (std::isnan(number)) return "NAN";
  if (std::isinf(number)) return number < 0 ? "(-INFINITY)" : "INFINITY";
  int exponent;
  const auto digits =
      static_cast<unsigned long long>(std::ldexp(std::frexp(std::fabs(number), &exponent), 53));
  return format("(%s0x%llxp%d%s)", std::signbit(number) ? "-" : "", digits, exponent - 53, suffix);
}

// Macros go in the source, not the options, where drivers split them at spaces.
std::string define_lines(const Device& device, const Defines& defines) {
  const Traits& traits = device.traits();
  Defines all = {{"CLKIT_NVIDIA_SM", traits.nvidia_sm},
                 {"CLKIT_CPU", traits.target == Target::cpu},
                 {"CLKIT_MALI", traits.target == Target::mali},
                 {"CLKIT_VECTOR_BYTES", traits.vector_bytes}};
  all.insert(all.end(), defines.begin(), defines.end());

  std::string lines;
  for (const Define& define : all) {
    lines += concat("#define ", define.name, " ", join(split(define.value, "\r\n"), " \\\n"), "\n");
  }
  return lines;
}

/// Moves the -I options to `folders`, since includes are expanded on the host, and returns the others.
std::string take_include_folders(const std::string& options, std::vector<std::string>& folders) {
  std::vector<std::string> words{""};
  bool in_quotes = false;
  for (char letter : options) {
    if (letter == '"') in_quotes = !in_quotes;
    if (letter != ' ' || in_quotes) {
      words.back() += letter;
    } else if (words.back() != "-I") {
      words.emplace_back();
    }
  }

  std::string others;
  for (const std::string& word : words) {
    if (starts_with(word, "-I")) {
      folders.push_back(join(split(word.substr(2), "\""), ""));
    } else if (!word.empty()) {
      others += " " + word;
    }
  }
  return others;
}

void compile(detail::ProgramState& program, const detail::Source& source, const std::string& options) {
  const char* text = source.text().c_str();
  cl_int status;
  program.source = source.text();
  program.handle =
      detail::ProgramHandle(clCreateProgramWithSource(program.device.context(), 1, &text, nullptr, &status));
  if (status != CL_SUCCESS) throw_status(status, "load " + program.name);

  cl_device_id device = program.device.get();
  status = clBuildProgram(program.handle.get(), 1, &device, ("-cl-kernel-arg-info" + options).c_str(),
                          nullptr, nullptr);
  program.log = source.locate(
      detail::query_text(clGetProgramBuildInfo, program.handle.get(), device, CL_PROGRAM_BUILD_LOG));
  if (status == CL_SUCCESS) return;

  const std::string action = concat("compile ", program.name, " for ", program.device.name(),
                                    options.empty() ? "" : " with the options" + options);
  if (program.log.empty()) throw_status(status, action);
  throw Error(concat("cannot ", action, ": ", status_name(status), " (", status, ")\n", program.log), status);
}

}  // namespace

Define::Define(std::string macro, float number) : Define(std::move(macro), literal(number, "f")) {}

Define::Define(std::string macro, double number) : Define(std::move(macro), literal(number, "")) {}

Program::Input Program::embedded(const std::string& file) {
  const std::string name = detail::overriding_name(std::filesystem::path(file).lexically_normal());
  if (const auto text = detail::find_embedded(name)) return {name, *text, false};
  const std::vector<std::string> names = detail::project_file_names();
  throw Error(concat("no kernel file \"", file,
                     "\" is embedded in this program. It has: ", names.empty() ? "none" : join(names),
                     ". make embeds every .cl file in the project's folder."));
}

Program::Program(const Device& device, const std::string& file, const Defines& defines,
                 const std::string& options)
    : Program(device, embedded(file), defines, options) {}

Program Program::from_source(const Device& device, const std::string& text, const Defines& defines,
                             const std::string& options) {
  return {device, Input{"<text>", text, false}, defines, options};
}

Program Program::from_file(const Device& device, const std::string& path, const Defines& defines,
                           const std::string& options) {
  return {device, Input{path, read_file(path), true}, defines, options};
}

Program::Program(const Device& device, const Input& input, const Defines& defines, const std::string& options)
    : state_(std::make_shared<detail::ProgramState>(device, input.name)) {
  detail::Source::Search search{input.on_disk, {}};
  const std::string driver_options = take_include_folders(options, search.folders);

  detail::Source source(search);
  source.append("<defines>", define_lines(device, defines) + "#include <clkit/cl/prelude.h>\n");
  source.append(input.name, input.text);
  compile(*state_, source, driver_options);
  if (detail::needs_sm90a(device, source.text())) {
    state_->handle =
        detail::rebuild_for_sm90a(device, binary(), "-cl-kernel-arg-info" + driver_options, state_->log);
  }
}

Kernel Program::kernel(const std::string& name) const {
  const std::lock_guard<std::mutex> lock(state_->mutex);
  if (const auto found = state_->kernels.find(name); found != state_->kernels.end()) return found->second;

  cl_int status;
  detail::KernelHandle handle(clCreateKernel(get(), name.c_str(), &status));
  if (status == CL_INVALID_KERNEL_NAME) {
    const std::vector<std::string> names = kernel_names();
    throw Error(
        concat(state_->name, " has no kernel \"", name, "\". It has: ", names.empty() ? "none" : join(names)),
        status);
  }
  if (status != CL_SUCCESS) throw_status(status, concat("load the kernel ", name, " of ", state_->name));

  const Kernel made(std::make_shared<detail::KernelState>(device(), std::move(handle), state_->source));
  return state_->kernels.emplace(name, made).first->second;
}

std::vector<std::string> Program::kernel_names() const {
  return split(detail::query_text(clGetProgramInfo, get(), CL_PROGRAM_KERNEL_NAMES), ";");
}

const std::string& Program::log() const { return state_->log; }

std::string Program::binary() const {
  std::string bytes(detail::query_value<size_t>(clGetProgramInfo, get(), CL_PROGRAM_BINARY_SIZES), '\0');
  char* destination = bytes.data();
  check(clGetProgramInfo(get(), CL_PROGRAM_BINARIES, sizeof destination, &destination, nullptr),
        "fetch a program's binary");
  return bytes;
}

const Device& Program::device() const { return state_->device; }

cl_program Program::get() const { return state_->handle.get(); }

}  // namespace clkit
