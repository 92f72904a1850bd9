// Checks the loader, then each driver by itself, so that a broken one cannot hide the others.

#include "doctor_child.hpp"
#include "doctor_probe.hpp"
#include "doctor_report.hpp"

#include <clkit/base/files.hpp>
#include <clkit/base/text.hpp>
#include <clkit/runtime/device/drivers.hpp>

#include <dlfcn.h>
#include <unistd.h>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace doctor {
namespace {

using namespace clkit;
using namespace clkit::detail;

using OpenDriver = std::function<Probe()>;

std::string loader_path() {
  Dl_info info{};
  dladdr(dlsym(RTLD_NEXT, "clGetPlatformIDs"), &info);
  return info.dli_fname ? info.dli_fname : "";
}

void* open_library(const std::string& library) {
  announce("loading");
  return dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
}

Probe through_loader(const std::vector<std::string>& libraries) {
  announce("starting");
  unsetenv("OCL_ICD_FILENAMES");
  scan_only(libraries);
  return Probe(open_library(loader_path()));
}

void test_devices(const std::string& library, const std::string& fix, const OpenDriver& open) {
  findings().has_mali_library |= contains(lowercase(file_name_of(library)), "mali");
  size_t& count = shared_with_children<size_t>();
  const auto count_devices = [&] {
    count = open().devices().size();
    return true;
  };
  if (!in_child(library, fix, count_devices)) return;
  const bool is_rusticl = contains(lowercase(file_name_of(library)), "rusticl");
  findings().has_rusticl |= is_rusticl;
  if (count == 0) {
    print_note(library + (is_rusticl
                              ? " finds no device: Mesa hides a GPU until RUSTICL_ENABLE names its driver"
                              : " finds no device of its kind"));
  }

  for (size_t index = 0; index < count; ++index) {
    in_child(library, fix, [&] {
      const Probe probe = open();
      probe.test(probe.devices().at(index));
      return true;
    });
  }
}

void check_loader() {
  std::puts("Loader");
  const std::string path = loader_path();
  const auto finds_nothing_alone = [] { return through_loader({}).platforms().empty(); };
  findings().has_loader = in_child(path, "reinstall it", finds_nothing_alone);

  const std::string file = std::filesystem::weakly_canonical(path);
  print_ok(concat(path, file == path ? "" : ", which is " + file));
  if (!findings().has_loader)
    print_note("this is a driver in the loader's place, so .icd files play no part");
  for (const char* variable :
       {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH", "RUSTICL_ENABLE", "CLKIT_DEVICE"}) {
    if (!environment(variable).empty()) print_note(concat(variable, " is set to ", environment(variable)));
  }
}

// OCL_ICD_VENDORS names a folder, one .icd file, or one library.
std::vector<Registration> chosen_registrations() {
  const std::string chosen = environment("OCL_ICD_VENDORS");
  if (chosen.empty()) return registered_drivers();
  if (std::filesystem::is_directory(chosen)) return registered_drivers(chosen);
  if (!ends_with(chosen, ".icd")) return {{"", chosen}};
  return {read_registration(is_file(chosen) ? chosen : vendors_folder() + "/" + chosen)};
}

bool is_well_formed(const Registration& driver) {
  const std::string file = shell_word(driver.file), meant = trim(plain_text(driver.library));
  if (access(driver.file.c_str(), F_OK) != 0) {
    print_fault(driver.file + " does not exist, or is a link to nothing",
                "sudo rm -f " + file + ", and reinstall the driver");
  } else if (access(driver.file.c_str(), R_OK) != 0) {
    print_fault(driver.file + " may not be read", "sudo chmod a+r " + file);
  } else if (meant.empty() || contains(meant, std::string(1, '\0'))) {
    print_fault(driver.file + " does not start with a library's name, in plain text",
                "echo LIBRARY | sudo tee " + file);
  } else if (meant != driver.library) {
    const char* extra =
        ends_with(driver.library, "\r") ? "a CRLF line ending" : "spaces or a byte-order mark";
    print_fault(concat(driver.file, " has ", extra, ", which the loader takes for part of the name ", meant),
                concat("echo ", shell_word(meant), " | sudo tee ", file));
  } else {
    return true;
  }
  return false;
}

bool is_among(const std::string& library, const std::vector<std::string>& others) {
  return std::any_of(others.begin(), others.end(),
                     [&](const auto& other) { return same_driver(library, other); });
}

// `seen` has the libraries that are known to load.
void check_registered(const Registration& driver, std::vector<std::string>& seen) {
  const bool has_file = !driver.file.empty();
  if (has_file && !is_well_formed(driver)) return;

  const std::string& library = driver.library;
  const std::string entry = concat(has_file ? driver.file : "OCL_ICD_VENDORS", " names ", library);
  const std::string removal = has_file ? "sudo rm " + shell_word(driver.file) : "unset OCL_ICD_VENDORS";
  const std::string fix = "reinstall that driver, or take it off the list: " + removal;
  const bool loads = in_child(entry + ", which", fix, [&] {
    if (!open_library(library)) {
      print_fault(concat(entry, ", which does not load: ", dlerror()), fix);
    } else if (!is_icd(library)) {
      print_fault(entry + ", which is not a driver that a loader can use: it lacks clIcdGetPlatformIDsKHR",
                  removal);
    } else if (is_among(library, seen)) {
      print_fault(entry + ", as an earlier file does, so its devices may be listed twice", removal);
    } else {
      print_ok(entry + ", which loads");
      return true;
    }
    return false;
  });
  if (!loads) return;
  seen.push_back(library);
  test_devices(library, fix, [&] { return through_loader({library}); });
}

void check_unregistered(const std::string& library, std::vector<std::string>& seen) {
  const std::string fix = "reinstall or remove that driver";
  bool& needs_loader = shared_with_children<bool>();
  const bool is_new = in_child(library, fix, [&] {
    void* handle = open_library(library);
    if (!handle) {
      const std::string cause = dlerror();
      if (!starts_with(cause, library + ": cannot open shared object file: No such file")) {
        print_fault(concat(library, " is installed, but does not load: ", cause),
                    "install what it lacks, or " + fix);
      }
      return false;
    }
    needs_loader = is_icd(library);
    return (needs_loader || dlsym(handle, "clGetPlatformIDs")) && !is_among(library, seen);
  });
  if (!is_new) return;
  seen.push_back(library);

  if (!environment("OCL_ICD_VENDORS").empty()) {
    print_note(library + " is installed, but OCL_ICD_VENDORS leaves it out");
  } else if (needs_loader) {
    print_fault(library + " has no .icd file: clkit's programs find it, but others will not",
                registration_command(library));
    test_devices(library, fix, [&] { return through_loader({library}); });
  } else {
    print_note(concat(
        library,
        " works with no loader: clkit's programs use it directly, and others need LD_PRELOAD=", library));
    const int before = findings().working_devices;
    test_devices(library, fix, [&] { return Probe(open_library(library)); });
    findings().has_direct_driver |= findings().working_devices > before;
  }
}

}  // namespace

void check_drivers() {
  check_loader();
  std::puts("\nDrivers");
  if (!findings().has_loader) {
    test_devices(loader_path(), "reinstall that driver", [] { return Probe(open_library(loader_path())); });
    return;
  }

  std::vector<std::string> seen;
  const std::vector<Registration> registrations = chosen_registrations();
  if (registrations.empty()) print_note("there is no .icd file");
  for (const Registration& driver : registrations) check_registered(driver, seen);
  for (const std::string& library : known_drivers()) check_unregistered(library, seen);
}

}  // namespace doctor
