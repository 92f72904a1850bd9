#include <clkit/runtime/program.hpp>

#include <clkit/base/files.hpp>
#include <clkit/runtime/debug/mode.hpp>
#include <clkit/runtime/program/embedded.hpp>
#include <clkit/runtime/program/placeholder.hpp>
#include <clkit/runtime/program/program_cache.hpp>
#include <clkit/runtime/program/replacements.hpp>
#include <clkit/runtime/program/sm90a.hpp>
#include <clkit/runtime/program/source.hpp>
#include <clkit/runtime/trace/timeline.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

namespace clkit {

struct detail::ProgramState {
  explicit ProgramState(const Device& owner) : device(owner) {}

  Device device;
  ProgramNotes notes;
  std::string code;  // empty for a program that came from a binary
  ProgramHandle handle;
  bool from_cache = false;

  std::mutex mutex;
  std::map<std::string, Kernel> kernels;
};

namespace {

const char* const keep_signatures = "-cl-kernel-arg-info";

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
  Defines all = {
      {"CLKIT_NVIDIA_SM", traits.nvidia_sm},         {"CLKIT_CPU", traits.target == Target::cpu},
      {"CLKIT_MALI", traits.target == Target::mali}, {"CLKIT_SIMULATOR", traits.simulator},
      {"CLKIT_VECTOR_BYTES", traits.vector_bytes},   {"CLKIT_LARGEST_GROUP", traits.largest_group}};
  if (!traits.sub_groups.empty()) all.emplace_back("CLKIT_SUB_GROUPS", traits.sub_groups);
  if (detail::debugging()) all.emplace_back("CLKIT_DEBUG", 1);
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

// If the driver's compiler throws, as it does without memory, its locks stay held, and unwinding would hang.
cl_int build(const detail::ProgramState& program, const std::string& options) noexcept {
  cl_device_id device = program.device.get();
  return clBuildProgram(program.handle.get(), 1, &device, options.c_str(), nullptr, nullptr);
}

cl_int build_text(detail::ProgramState& program, const char* text) {
  cl_int status;
  program.handle =
      detail::ProgramHandle(clCreateProgramWithSource(program.device.context(), 1, &text, nullptr, &status));
  if (status != CL_SUCCESS) throw_status(status, "load " + program.notes.name);

  status = build(program, program.notes.options);
  program.notes.log = detail::query_text(clGetProgramBuildInfo, program.handle.get(), program.device.get(),
                                         CL_PROGRAM_BUILD_LOG);
  return status;
}

void compile(detail::ProgramState& program, const detail::Source& source, const std::string& options) {
  std::string& log = program.notes.log;
  cl_int status = build_text(program, source.text().c_str());
  if (status != CL_SUCCESS && detail::needs_placeholders(log))
    status = build_text(program, detail::with_placeholders(source.text()).c_str());
  log = source.locate(log);
  if (status == CL_SUCCESS) return;

  const std::string action = concat("compile ", program.notes.name, " for ", program.device.name(),
                                    options.empty() ? "" : " with the options" + options);
  if (log.empty()) throw_status(status, action);
  throw Error(concat("cannot ", action, ": ", status_name(status), " (", status, ")\n", log), status);
}

cl_int restore(detail::ProgramState& program, const detail::SavedProgram& saved) {
  cl_device_id device = program.device.get();
  const size_t size = saved.binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(saved.binary.data());
  cl_int status;
  program.handle = detail::ProgramHandle(
      clCreateProgramWithBinary(program.device.context(), 1, &device, &size, &bytes, nullptr, &status));
  if (status == CL_SUCCESS) status = build(program, saved.notes.options);
  if (status == CL_SUCCESS) program.notes = saved.notes;
  return status;
}

// The kernels are made first, since some drivers finish compiling only then.
detail::SavedProgram snapshot(const Program& program, const detail::ProgramNotes& notes) {
  detail::SavedProgram saved{notes, ""};
  for (const std::string& name : program.kernel_names())
    saved.notes.signatures[name] = program.kernel(name).parameters();
  saved.binary = program.binary();
  return saved;
}

}  // namespace

Define::Define(std::string macro, float number) : Define(std::move(macro), literal(number, "f")) {}

Define::Define(std::string macro, double number) : Define(std::move(macro), literal(number, "")) {}

Program::Input Program::embedded(const std::string& file) {
  const std::string asked = std::filesystem::path(file).lexically_normal();
  const std::string name = detail::overriding_name(asked);
  if (const auto text = detail::find_embedded(name))
    return {name, std::string(*text), false, starts_with(asked, "clkit/") ? folder_of(asked) : ""};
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
  return {device, Input{path, detail::read_source_file(path), true}, defines, options};
}

Program Program::load(const Device& device, const std::string& path) {
  const detail::HostActivity traced({detail::Category::build, path, "load a binary"});
  const detail::SavedProgram saved = detail::read_saved_program(path);
  if (saved.notes.device != detail::identity_of(device)) {
    throw InputError(concat(path, ": it was compiled for ", saved.notes.device, ", and this is ",
                            detail::identity_of(device), ". Compile it again from its source."),
                     CL_INVALID_BINARY);
  }
  Program program(std::make_shared<detail::ProgramState>(device));
  const cl_int status = restore(*program.state_, saved);
  if (status == CL_SUCCESS) return program;
  throw InputError(concat(path, ": the driver refuses it: ", status_name(status)), status);
}

Program::Program(const Device& device, const Input& input, const Defines& defines, const std::string& options)
    : state_(std::make_shared<detail::ProgramState>(device)) {
  detail::HostActivity traced({detail::Category::build, input.name, "compile for " + device.name()});
  detail::Source::Search search{input.on_disk, {}, input.library_folder};
  std::string driver_options = take_include_folders(options, search.folders);
  if (detail::debugging_in_gdb() && device.traits().cpu) driver_options += " -g -cl-opt-disable";

  const std::string macros = define_lines(device, defines);
  detail::Source source(search);
  source.append("<defines>", concat(macros, detail::debugging() ? "#include <clkit/cl/assert.h>\n" : "",
                                    "#include <clkit/cl/prelude.h>\n"));
  const size_t prelude_size = source.code().size();
  source.append(input.name, input.text);
  state_->code = macros + source.code().substr(prelude_size);

  detail::ProgramNotes& notes = state_->notes;
  notes.name = input.name;
  notes.device = detail::identity_of(device);
  notes.options = keep_signatures + driver_options;
  notes.key = detail::cache_key(notes, source.text());
  notes.facts = {detail::mentions(state_->code, "printf"),
                 detail::debugging() && detail::mentions(state_->code, "CLKIT_ASSERT"),
                 !input.library_folder.empty()};

  const bool caching = detail::uses_program_cache(device);
  const auto cached = caching ? detail::find_in_cache(notes.key) : std::nullopt;
  state_->from_cache = cached && restore(*state_, *cached) == CL_SUCCESS;
  if (state_->from_cache) {
    traced.activity.details = "load from the program cache";
    return;
  }

  compile(*state_, source, driver_options);
  if (detail::needs_sm90a(device, source.text()) && detail::needs_sm90a(device, binary()))
    state_->handle = detail::rebuild_for_sm90a(device, binary(), notes.options, notes.log);
  try {
    if (caching) detail::store_in_cache(snapshot(*this, notes));
  } catch (const Error&) {
    return;  // a full disk, a read-only home or a driver without binaries only costs the next run its time
  }
}

Kernel Program::kernel(const std::string& name) const {
  const std::lock_guard<std::mutex> lock(state().mutex);
  if (const auto found = state().kernels.find(name); found != state().kernels.end()) return found->second;

  cl_int status;
  detail::KernelHandle handle(clCreateKernel(get(), name.c_str(), &status));
  const std::vector<std::string> names = status == CL_SUCCESS ? std::vector{name} : kernel_names();
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    throw Error(concat(state().notes.name, " has no kernel \"", name,
                       "\". It has: ", names.empty() ? "none" : join(names)),
                status);
  }
  if (status != CL_SUCCESS)
    throw_status(status, concat("load the kernel ", name, " of ", state().notes.name));

  const auto saved = state().notes.signatures.find(name);
  std::vector<Parameter> parameters = saved != state().notes.signatures.end()
                                          ? saved->second
                                          : detail::read_parameters(handle.get(), state().code);
  detail::hide_placeholder(handle.get(), parameters);
  const Kernel made(
      std::make_shared<detail::KernelState>(device(), std::move(handle), parameters, state().notes.facts));
  return state().kernels.emplace(name, made).first->second;
}

std::vector<std::string> Program::kernel_names() const {
  return split(detail::query_text(clGetProgramInfo, get(), CL_PROGRAM_KERNEL_NAMES), ";");
}

const std::string& Program::log() const { return state().notes.log; }

std::string Program::binary() const {
  std::string bytes(detail::query_value<size_t>(clGetProgramInfo, get(), CL_PROGRAM_BINARY_SIZES), '\0');
  char* destination = bytes.data();
  check(clGetProgramInfo(get(), CL_PROGRAM_BINARIES, sizeof destination, &destination, nullptr),
        "fetch a program's binary");
  return bytes;
}

void Program::save(const std::string& path) const {
  write_file(path, detail::encode(snapshot(*this, state().notes)));
}

bool Program::from_cache() const { return state().from_cache; }

const Device& Program::device() const { return state().device; }

cl_program Program::get() const { return state().handle.get(); }

}  // namespace clkit
