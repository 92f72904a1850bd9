#include <clkit/base/host.hpp>

#include <link.h>

#include <algorithm>

namespace clkit::detail {

bool in_shared_object() {
  // The first object is the program, and any answer but 0 ends the walk.
  const auto look_in_program = [](dl_phdr_info* program, size_t /*size*/, void* /*data*/) {
    static const char here = 0;
    const auto holds_us = [&](const auto& segment) {
      return segment.p_type == PT_LOAD &&
             reinterpret_cast<uintptr_t>(&here) - program->dlpi_addr - segment.p_vaddr < segment.p_memsz;
    };
    return std::any_of(program->dlpi_phdr, program->dlpi_phdr + program->dlpi_phnum, holds_us) ? 1 : -1;
  };
  return dl_iterate_phdr(look_in_program, nullptr) < 0;
}

}  // namespace clkit::detail
