#include "command.hpp"

#include <clkit/base/files.hpp>
#include <clkit/clkit.hpp>
#include <clkit/sample/options.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

using clkit::concat;

constexpr int does_not_compile = 1;

const char* const usage = R"(Builds a kernel file, and prints its errors or what each kernel needs.

Usage: clkit compile FILE.cl [-DNAME[=VALUE]]... [-IFOLDER]... [-cl-OPTION]... [options]
)";

/// The command line, with what is meant for the compiler taken out.
struct Request {
  Request(int argc, char** argv) {
    for (int i = 0; i < argc; ++i) {
      std::string word = argv[i];
      if ((word == "-D" || word == "-I") && i + 1 < argc) word += argv[++i];
      if (word == "--dump") {
        dump_here = true;
      } else if (word.size() < 2 || word[0] != '-' || word[1] == '-') {
        own_words.push_back(argv[i]);
      } else {
        add_compiler_option(word);
      }
    }
  }

  void add_compiler_option(const std::string& word) {
    if (word == "-D" || word == "-I") throw clkit::InputError(word + " needs a value");
    const size_t equals = word.find('=');
    if (word[1] == 'D') {
      defines.emplace_back(word.substr(0, equals).substr(2),
                           equals == std::string::npos ? "1" : word.substr(equals + 1));
    } else {
      options += word[1] == 'I' ? concat(" -I\"", word.substr(2), "\"") : " " + word;
    }
  }

  std::vector<char*> own_words;
  clkit::Defines defines;
  std::string options;
  bool dump_here = false;
};

/// The word before `label` in the assembler's remarks on this kernel, or "".
std::string figure_in_log(const std::string& log, const std::string& kernel, const char* label) {
  const size_t start = log.rfind(concat("Compiling entry function '", kernel, "'"));
  const size_t end = log.find(label, start);
  if (end == std::string::npos) return "";
  return clkit::split(log.substr(start, end - start), " ").back();
}

void print_warnings(const std::string& log) {
  for (const std::string& line : clkit::split(log, "\n")) {
    const bool is_figure =
        clkit::starts_with(line, "ptxas info") || clkit::contains(line, "bytes spill stores");
    if (!is_figure) std::fprintf(stderr, "%s\n", line.c_str());
  }
}

void print_kernel(const clkit::Kernel& kernel, const std::string& log) {
  const auto row = [](const char* label, const std::string& value) {
    std::printf("  %-16s %s\n", label, value.c_str());
  };
  std::printf("\n%s\n", kernel.signature().c_str());
  row("group limit", concat(kernel.max_group_size(), " work-items"));
  row("local memory", concat(kernel.local_memory(), " bytes"));
  row("private memory", concat(kernel.private_memory(), " bytes"));

  const std::string registers = figure_in_log(log, kernel.name(), " registers");
  if (registers.empty()) return;
  row("registers", registers);
  row("spills", concat(figure_in_log(log, kernel.name(), " bytes spill stores"), " bytes stored, ",
                       figure_in_log(log, kernel.name(), " bytes spill loads"), " loaded"));
}

void dump(const clkit::Program& program, const std::string& source, std::string path) {
  std::string binary = program.binary();
  const bool is_ptx = clkit::starts_with(binary, "//") && clkit::contains(binary, "\n.target ");
  if (is_ptx) binary.resize(std::strlen(binary.c_str()));
  if (path.empty()) {
    const std::string name = clkit::file_name_of(source);
    path =
        (clkit::ends_with(name, ".cl") ? name.substr(0, name.size() - 3) : name) + (is_ptx ? ".ptx" : ".bin");
  }
  clkit::write_file(path, binary);
  std::printf("\nWrote %s (%s)\n", path.c_str(), clkit::describe_bytes(binary.size()).c_str());
}

int compile(int argc, char** argv) {
  Request request(argc, argv);
  std::string selector, dump_path;
  bool help = false;
  const std::vector<clkit::Option> options = {
      clkit::option("device", selector, "an index, gpu, cpu, or part of a name; otherwise the best"),
      clkit::output_file("dump", dump_path,
                         "write the PTX or binary; --dump alone writes NAME.ptx or NAME.bin here"),
      clkit::option("help", help, "print this text")};
  const std::vector<std::string> files =
      clkit::parse_options(request.own_words.size(), request.own_words.data(), options);
  if (help) {
    std::printf("%s%s", usage, clkit::describe(options).c_str());
    return 0;
  }
  if (files.size() != 1) throw clkit::InputError("name one kernel file: clkit compile FILE.cl");

  // A driver that finds the program in its cache has no registers or warnings to tell of.
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  setenv("CLKIT_CACHE", "off", 1);
  const clkit::Device device = selector.empty() ? clkit::Device::best() : clkit::Device::find(selector);
  std::printf("Device: %s\n", describe(device).c_str());
  std::fflush(stdout);

  try {
    const auto program =
        clkit::Program::from_file(device, files[0], request.defines,
                                  concat(request.options, " ", device.traits().verbose_build_option));
    print_warnings(program.log());
    const std::vector<std::string> names = program.kernel_names();
    if (names.empty()) std::printf("\n%s has no kernels.\n", files[0].c_str());
    for (const std::string& name : names) print_kernel(program.kernel(name), program.log());
    if (request.dump_here || !dump_path.empty()) dump(program, files[0], dump_path);
    return 0;
  } catch (const clkit::Error& failure) {
    if (failure.code() != CL_BUILD_PROGRAM_FAILURE) throw;
    std::fprintf(stderr, "error: %s\n", failure.what());
    return does_not_compile;
  }
}

const Command command("compile", "build a kernel file, and show its errors or what its kernels need",
                      compile);

}  // namespace
