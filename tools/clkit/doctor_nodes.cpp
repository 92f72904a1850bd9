// Checks the files in /dev through which drivers reach their GPUs.

#include "doctor_report.hpp"

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/device/drivers.hpp>

#include <glob.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cstdio>
#include <filesystem>

namespace doctor {
namespace {

using clkit::concat;
using clkit::detail::shell_word;

struct NodeKind {
  const char* pattern;
  const char* how_to_get_driver;  // null where a node is no sign that OpenCL could work
};

constexpr NodeKind node_kinds[] = {
    {"/dev/mali*", "install the libmali that matches the board's kernel, from the board's maker"},
    {"/dev/nvidiactl",
     "install libnvidia-opencl.so.1 of the same version as the kernel's driver: nvidia-opencl-icd on Debian,"
     " libnvidia-compute-VERSION on Ubuntu, NVIDIA_DRIVER_CAPABILITIES=compute,utility for a container"},
    {"/dev/nvidia[0-9]*", nullptr},
    {"/dev/nvidia-uvm", nullptr},
    {"/dev/nvmap",
     "NVIDIA has no OpenCL driver for a Jetson: build PoCL with -DENABLE_CUDA=ON, against JetPack's CUDA"},
    {"/dev/dxg",
     "under WSL, NVIDIA has no OpenCL driver: build PoCL with -DENABLE_CUDA=ON, or run Linux itself."
     " For Intel's GPUs: sudo apt install intel-opencl-icd"},
    {"/dev/kfd", "install AMD's OpenCL driver: rocm-opencl-icd or mesa-opencl-icd"},
    {"/dev/dri/renderD*", nullptr}};

/// What serves a render node, by the kernel's driver.
struct KernelDriver {
  const char* name;
  const char* makers_package;  // or null
  const char* in_mesa;
};

constexpr KernelDriver kernel_drivers[] = {
    {"amdgpu", "rocm-opencl-icd", "radeonsi"}, {"i915", "intel-opencl-icd", "iris"},
    {"xe", "intel-opencl-icd", "iris"},        {"nouveau", nullptr, "nouveau"},
    {"panfrost", nullptr, "panfrost"},         {"panthor", nullptr, "panfrost"}};

/// "" if the node is no sign that OpenCL could work.
std::string how_to_get_driver(const NodeKind& kind, const std::string& node) {
  if (kind.how_to_get_driver) return kind.how_to_get_driver;
  std::error_code no_link;
  const std::string name =
      std::filesystem::read_symlink("/sys/class/drm/" + clkit::file_name_of(node) + "/device/driver", no_link)
          .filename();
  for (const KernelDriver& driver : kernel_drivers) {
    if (name != driver.name) continue;
    const std::string mesa = concat(findings().has_rusticl ? "" : "sudo apt install mesa-opencl-icd && ",
                                    "export RUSTICL_ENABLE=", driver.in_mesa);
    return driver.makers_package
               ? concat("sudo apt install ", driver.makers_package, "; or for Mesa's driver: ", mesa)
               : mesa;
  }
  return "";
}

std::vector<std::string> matching(const char* pattern) {
  glob_t found{};
  glob(pattern, 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

std::string how_to_get_access(const std::string& node) {
  struct stat status {};
  stat(node.c_str(), &status);
  const group* owners = getgrgid(status.st_gid);
  if (owners && status.st_gid != 0 && (status.st_mode & S_IRGRP) && (status.st_mode & S_IWGRP)) {
    return concat("sudo usermod -aG ", shell_word(owners->gr_name), " \"$USER\", then log in again");
  }
  return concat("echo 'KERNEL==\"", clkit::file_name_of(node),
                "\", GROUP=\"video\", MODE=\"0660\"' | sudo tee -a",
                " /etc/udev/rules.d/50-gpu.rules && sudo usermod -aG video \"$USER\", then restart");
}

}  // namespace

void check_device_nodes() {
  std::puts("\nDevice nodes");
  bool any = false;
  for (const NodeKind& kind : node_kinds) {
    for (const std::string& node : matching(kind.pattern)) {
      any = true;
      const std::string remedy = how_to_get_driver(kind, node);
      if (access(node.c_str(), R_OK | W_OK) != 0) {
        print_fault("you may not read and write " + node, how_to_get_access(node));
      } else if (!remedy.empty() && findings().working_gpus == 0) {
        print_fault(node + " shows a GPU, but no GPU ran the test kernel", remedy);
      } else {
        print_ok("you may read and write " + node);
      }
    }
  }

  if (findings().has_mali_library && findings().working_gpus == 0 && matching("/dev/mali*").empty()) {
    print_fault("Arm's library is installed, but there is no /dev/mali0",
                "boot a kernel with Arm's mali_kbase driver in place of panfrost or panthor, or give the"
                " container --device=/dev/mali0");
  } else if (!any) {
    print_note("there is no GPU's node in /dev");
  }
}

}  // namespace doctor
