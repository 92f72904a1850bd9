#include "home.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>

#include <filesystem>

std::string sdk_home() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  // The command is in bin/linux/release of a checkout or an archive, or in bin of an installation.
  for (const std::filesystem::path& home : {folder / "../../..", folder / "../share/clkit"}) {
    if (clkit::is_file(home / "shared/clkit/clkit.hpp")) return std::filesystem::canonical(home);
  }
  throw clkit::InputError("this copy of clkit, in " + folder.string() +
                          ", has been moved away from its SDK. Run the one in the SDK, or a link to it.");
}
