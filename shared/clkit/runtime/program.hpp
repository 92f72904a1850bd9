#pragma once

#include <clkit/base/text.hpp>
#include <clkit/runtime/kernel.hpp>

namespace clkit {

/// A macro for a kernel: {"TILE", 16}, {"T", "float"}, {"GAIN", 0.5f}, or {"MAXIMUM(a, b)", "max(a, b)"}.
struct Define {
  Define(std::string macro, std::string text) : name(std::move(macro)), value(std::move(text)) {}
  Define(std::string macro, float number);
  Define(std::string macro, double number);
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  Define(std::string macro, Integer number) : Define(std::move(macro), std::to_string(number)) {}

  std::string name, value;
};

using Defines = std::vector<Define>;

namespace detail {
struct ProgramState;
struct Project;

/// Where a call stands. Its project's files come first, if a program and its libraries have files of one
/// name.
struct Caller {
  static Caller in(const char* library, const char* file = __builtin_FILE()) { return {library, file}; }

  const char *library, *file;
};
}  // namespace detail

// make defines CLKIT_LIBRARY as the name of a library project.
#ifdef CLKIT_LIBRARY
#define CLKIT_CALLER detail::Caller::in(CLKIT_LIBRARY)
#else
#define CLKIT_CALLER detail::Caller::in("")
#endif

/// Kernels compiled for one device. A compile error is an Error with the file, line and column.
/// `options` go to the driver's compiler, such as "-cl-fast-relaxed-math".
class Program {
 public:
  /// From a .cl file that make has embedded, named as it is in the project's folder, or "PROJECT/name".
  Program(const Device& device, const std::string& file, const Defines& defines = {},
          const std::string& options = "", detail::Caller caller = CLKIT_CALLER);
  /// From text, which may include embedded files.
  static Program from_source(const Device& device, const std::string& text, const Defines& defines = {},
                             const std::string& options = "", detail::Caller caller = CLKIT_CALLER);
  /// From a file that is read at run time.
  static Program from_file(const Device& device, const std::string& path, const Defines& defines = {},
                           const std::string& options = "", detail::Caller caller = CLKIT_CALLER);
  /// From a file that save() wrote. One that is damaged, or for another device or driver, is an InputError.
  static Program load(const Device& device, const std::string& path);

  /// The code of an embedded file, with the defines and all that it includes, and without comments.
  static std::string source_of(const Device& device, const std::string& file, const Defines& defines = {},
                               const std::string& options = "", detail::Caller caller = CLKIT_CALLER);

  Kernel kernel(const std::string& name) const;
  std::vector<std::string> kernel_names() const;

  /// The compiler's warnings and remarks.
  const std::string& log() const;
  /// What the driver compiled the source to: PTX text on NVIDIA.
  std::string binary() const;
  /// Writes the binary, with the kernels' signatures and a checksum.
  void save(const std::string& path) const;
  /// Whether the program cache spared it the compiler.
  bool from_cache() const;

  const Device& device() const;
  cl_program get() const;

 private:
  struct Input {
    std::string name, text;
    const detail::Project* project;
    bool on_disk = false;
    std::string library_folder{};
  };

  explicit Program(std::shared_ptr<detail::ProgramState> state) : state_(std::move(state)) {}
  Program(const Device& device, const Input& input, const Defines& defines, const std::string& options);
  static Input embedded(const std::string& file, const detail::Caller& caller);
  detail::ProgramState& state() const { return detail::usable(state_.get(), "Program"); }

  std::shared_ptr<detail::ProgramState> state_;
};

}  // namespace clkit
