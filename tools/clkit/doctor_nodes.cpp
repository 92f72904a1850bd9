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
    {"/dev/kfd", "install AMD's OpenCL driver: rocm-opencl-icd or mesa-opencl-icd"},
    {"/dev/dri/renderD*", nullptr}};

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
      if (access(node.c_str(), R_OK | W_OK) != 0) {
        print_fault("you may not read and write " + node, how_to_get_access(node));
      } else if (kind.how_to_get_driver && findings().working_gpus == 0) {
        print_fault(node + " shows a GPU, but no GPU ran the test kernel", kind.how_to_get_driver);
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
