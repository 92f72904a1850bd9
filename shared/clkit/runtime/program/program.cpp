#include <clkit/runtime/program.hpp>

#include <clkit/base/files.hpp>
#include <clkit/runtime/debug/mode.hpp>
#include <clkit/runtime/program/embedded.hpp>
#include <clkit/runtime/program/offset_kernels.hpp>
#include <clkit/runtime/program/placeholder.hpp>
#include <clkit/runtime/program/questions.hpp>
#include <clkit/runtime/program/recipe.hpp>
#include <clkit/runtime/program/replacements.hpp>
#include <clkit/runtime/program/source.hpp>
#include <clkit/runtime/trace/timeline.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

namespace clkit {

struct detail::ProgramState : Build {
  using Build::Build;

  std::shared_ptr<OffsetKernels> offset_kernels;
  std::shared_ptr<Recipe> recipe;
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
std::string define_lines(const Device& device, const Defines& defines, bool debugging) {
  const Traits& traits = device.traits();
  Defines all = {
      {"CLKIT_NVIDIA_SM", traits.nvidia_sm},         {"CLKIT_CPU", traits.target == Target::cpu},
      {"CLKIT_MALI", traits.target == Target::mali}, {"CLKIT_SIMULATOR", traits.simulator},
      {"CLKIT_VECTOR_BYTES", traits.vector_bytes},   {"CLKIT_LARGEST_GROUP", traits.largest_group}};
  if (!traits.sub_groups.empty()) all.emplace_back("CLKIT_SUB_GROUPS", traits.sub_groups);
  if (debugging) all.emplace_back("CLKIT_DEBUG", 1);
  all.insert(all.end(), defines.begin(), defines.end());

  std::string lines;
  for (const Define& define : all) {
    if (define.name == "#include") continue;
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

template <class Input>
detail::Source::Settings settings_for(const Device& device, const Input& input, const std::string& options) {
  detail::Source::Settings settings{input.on_disk, {}, input.library_folder};
  settings.project = input.project;
  settings.options = take_include_folders(options, settings.folders);
  if (detail::debugging_in_gdb() && device.traits().cpu) settings.options += " -g -cl-opt-disable";
  settings.answerer = [device, others = settings.options](const std::string& text) {
    return detail::read_answer(device, others, text);
  };
  return settings;
}

// If the driver's compiler throws, as it does without memory, its locks stay held, and unwinding would hang.
void compile(detail::Build& build, const detail::Source& source, const std::string& options) {
  const cl_int status = build.compile(source.text());
  std::string& log = build.notes.log;
  log = source.locate(log);
  if (status == CL_SUCCESS) return;

  const std::string action = concat("compile ", build.notes.name, " for ", build.device.name(),
                                    options.empty() ? "" : " with the options" + options);
  if (log.empty()) throw_status(status, action);
  throw Error(concat("cannot ", action, ": ", status_name(status), " (", status, ")\n", log), status);
}

}  // namespace

Define::Define(std::string macro, float number) : Define(std::move(macro), literal(number, "f")) {}

Define::Define(std::string macro, double number) : Define(std::move(macro), literal(number, "")) {}

Program::Input Program::embedded(const std::string& file, const detail::Caller& caller) {
  const std::string asked = std::filesystem::path(file).lexically_normal();
  auto found = detail::overriding_copy(asked);
  if (!found) found = detail::find_embedded(asked, detail::project_of(caller));
  if (found) {
    return {found->name, std::string(found->text), found->project, false,
            starts_with(asked, "clkit/") ? folder_of(asked) : ""};
  }
  const std::vector<std::string> names = detail::project_file_names();
  throw Error(concat("no kernel file \"", file,
                     "\" is embedded in this program. It has: ", names.empty() ? "none" : join(names),
                     ". make embeds every .cl file in the project's folder."));
}

Program::Program(const Device& device, const std::string& file, const Defines& defines,
                 const std::string& options, detail::Caller caller)
    : Program(device, embedded(file, caller), defines, options) {
  state_->recipe = detail::keep_recipe({device, file, defines, options, caller});
}

Program Program::from_source(const Device& device, const std::string& text, const Defines& defines,
                             const std::string& options, detail::Caller caller) {
  return {device, Input{"<text>", text, detail::project_of(caller), false}, defines, options};
}

Program Program::from_file(const Device& device, const std::string& path, const Defines& defines,
                           const std::string& options, detail::Caller caller) {
  return {device, Input{path, detail::read_source_file(path), detail::project_of(caller), true}, defines,
          options};
}

std::string Program::source_of(const Device& device, const std::string& file, const Defines& defines,
                               const std::string& options, detail::Caller caller) {
  const Input input = embedded(file, caller);
  detail::Source source(settings_for(device, input, options));
  source.append("<defines>", define_lines(device, defines, /*debugging*/ false));
  source.append(input.name, input.text);
  return source.code();
}

Program Program::load(const Device& device, const std::string& path) {
  const detail::HostActivity traced({detail::Category::build, path, "load a binary"});
  const detail::SavedProgram saved = detail::read_saved_program(path);
  if (saved.notes.device != detail::identity_of(device)) {
    throw InputError(concat(path, ": it was compiled for ", saved.notes.device, ", and this is ",
                            detail::identity_of(device), ". Compile it again from its source."),
                     CL_INVALID_BINARY);
  }
  const auto state = std::make_shared<detail::ProgramState>(device, path, "");
  state->notes = saved.notes;
  const cl_int status = state->restore(saved.binary);
  if (status != CL_SUCCESS)
    throw InputError(concat(path, ": the driver refuses it: ", status_name(status)), status);
  state->offset_kernels = std::make_shared<detail::OffsetKernels>(*state, saved.offsets);
  return Program(state);
}

Program::Program(const Device& device, const Input& input, const Defines& defines,
                 const std::string& options) {
  detail::HostActivity traced({detail::Category::build, input.name, "compile for " + device.name()});
  detail::Source::Settings settings = settings_for(device, input, options);

  const std::string macros = define_lines(device, defines, detail::debugging());
  detail::Source source(settings);
  source.append("<defines>", concat(macros, detail::debugging() ? "#include <clkit/cl/assert.h>\n" : "",
                                    "#include <clkit/cl/prelude.h>\n"));
  const size_t prelude_size = source.code().size();
  for (const Define& define : defines) {
    // So an Expression's own functions come before the library's kernel.
    if (define.name == "#include") source.append("<defines>", concat("#include \"", define.value, "\"\n"));
  }
  source.append(input.name, input.text);
  const std::string code = macros + source.code().substr(prelude_size);

  if (contains(source.code(), "CLKIT_KHRONOS") && !contains(settings.options, "-cl-std"))
    settings.options += device.traits().sub_group_option;

  state_ = std::make_shared<detail::ProgramState>(device, input.name, keep_signatures + settings.options);
  state_->from_cache = state_->load_from_cache(source.text());
  if (state_->from_cache) {
    traced.activity.details = "load from the program cache";
  } else {
    compile(*state_, source, settings.options);
    const bool trusts_structs = !input.library_folder.empty() && !detail::debugging();
    state_->notes.signatures = detail::read_signatures(*state_, source.text(), trusts_structs);
    state_->notes.facts = {detail::mentions(code, "printf"),
                           detail::debugging() && detail::mentions(code, "CLKIT_ASSERT"),
                           !input.library_folder.empty()};
    state_->store_in_cache();
  }
  state_->offset_kernels = std::make_shared<detail::OffsetKernels>(*state_, source.text());
}

Kernel Program::kernel(const std::string& name) const {
  const std::lock_guard<std::mutex> lock(state().mutex);
  if (const auto found = state().kernels.find(name); found != state().kernels.end()) return found->second;

  cl_int status;
  detail::KernelHandle handle = state().kernel(name, &status);
  const std::vector<std::string> names = status == CL_SUCCESS ? std::vector{name} : kernel_names();
  if (std::find(names.begin(), names.end(), name) == names.end()) {
    throw Error(concat(state().notes.name, " has no kernel \"", name,
                       "\". It has: ", names.empty() ? "none" : join(names)),
                status);
  }
  if (status != CL_SUCCESS)
    throw_status(status, concat("load the kernel ", name, " of ", state().notes.name));

  const auto known = state().notes.signatures.find(name);
  std::vector<Parameter> parameters(
      detail::query_value<cl_uint>(clGetKernelInfo, handle.get(), CL_KERNEL_NUM_ARGS));
  if (known != state().notes.signatures.end()) parameters = known->second;
  detail::hide_placeholder(handle.get(), parameters);
  const auto made =
      std::make_shared<detail::KernelState>(device(), std::move(handle), parameters, state().notes.facts);
  made->offset_kernels = state().offset_kernels;
  made->recipe = state().recipe;
  return state().kernels.emplace(name, made).first->second;
}

std::vector<std::string> Program::kernel_names() const { return state().kernel_names(); }

const std::string& Program::log() const { return state().notes.log; }

std::string Program::binary() const { return state().binary(); }

void Program::save(const std::string& path) const {
  detail::SavedProgram saved = state().snapshot();
  saved.offsets = state().offset_kernels->save();
  write_file(path, detail::encode(saved));
}

bool Program::from_cache() const { return state().from_cache; }

const Device& Program::device() const { return state().device; }

cl_program Program::get() const { return state().handle.get(); }

}  // namespace clkit
