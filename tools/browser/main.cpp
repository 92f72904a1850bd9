#include "limits.hpp"
#include "page_files.hpp"
#include "server.hpp"

#include <clkit/base/error.hpp>
#include <clkit/sample/options.hpp>

#include <cstdio>
#include <filesystem>

int main(int argc, char** argv) try {
  if (argc > 1 && argv[1] == supervise_flag) return supervise(argv + 2);

  std::string site, command = "bin/linux/release/clkit";
  size_t seconds = limits::job_seconds;
  int port = 0;
  bool help = false;
  const std::vector<clkit::Option> options = {
      clkit::option("port", port, "the port to listen on; otherwise any free one").between(0, 65535),
      clkit::option("seconds", seconds, "how long a run may take, with its build").between(1, 1e6),
      clkit::option("clkit", command, "the path of the clkit command"),
      clkit::output_folder("site", site, "write a static site here, and serve nothing"),
      clkit::option("help", help, "print this text")};
  const bool has_other_words = !clkit::parse_options(argc, argv, options).empty();
  if (help || has_other_words) {
    std::printf("Serves the SDK that is in the current folder; make browse runs it.\n\n%s",
                describe(options).c_str());
    return has_other_words ? 2 : 0;
  }

  const Tree sdk(".");
  if (!sdk.has("tools/browser/page/index.html")) throw clkit::InputError("run this in the SDK's top folder");
  if (!site.empty()) {
    write_site(sdk, site);
    std::printf("Open %s/index.html\n", site.c_str());
    return 0;
  }

  // Its own makes must not take the settings or the job server of the make that started it.
  for (const char* variable : {"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "dbg", "asan", "arch"}) unsetenv(variable);
  Jobs jobs(seconds);
  serve({sdk, std::filesystem::absolute(command), jobs}, port);
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "error: %s\n", failure.what());
  return 2;
}
