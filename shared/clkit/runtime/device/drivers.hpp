#pragma once

#include <mutex>
#include <string>
#include <vector>

namespace clkit::detail {

/// One .icd file: the loader's note of a driver.
struct Registration {
  std::string file;
  std::string library;  // the first line as the loader sees it, with any stray carriage return
};

/// A file that cannot be read names no library.
Registration read_registration(const std::string& file);

/// Where the loader looks for .icd files, unless OCL_ICD_VENDORS is set.
std::string vendors_folder();

/// The .icd files of a folder, by name.
std::vector<Registration> registered_drivers(const std::string& folder = vendors_folder());

/// The libraries that GPU drivers are known to install without an .icd file.
std::vector<std::string> known_drivers();

/// Whether a loader can use this library. Some Mali drivers can only take the loader's place.
bool is_icd(const std::string& library);

/// Whether these two names lead to one driver.
bool same_driver(const std::string& library, const std::string& other);

/// Whether the program's OpenCL calls go straight to this library, with no loader between.
bool is_linked_directly(const std::string& library);

/// The text as one word of a shell command.
std::string shell_word(const std::string& text);

/// The shell command that gives a library its .icd file.
std::string registration_command(const std::string& library);

/// Has the loader make its one scan, over these drivers and no others.
void scan_only(const std::vector<std::string>& libraries);

/// Has the loader make its one scan, with the unregistered drivers included. Call it before any
/// other OpenCL call; later calls scan nothing. Hold the lock while you list devices: PoCL sets them up
/// on the first such call, and shows other threads the unfinished ones.
std::unique_lock<std::recursive_mutex> load_drivers();

/// If there is a working Mali driver that no loader can use, starts the program again with that
/// driver preloaded. Returns otherwise.
void restart_on_direct_driver(char** argv);

/// True, unless the program defines it: one that must outlive a broken driver cannot try it before main.
bool may_restart(char** argv);

}  // namespace clkit::detail
