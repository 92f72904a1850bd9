#include "command.hpp"
#include "home.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>
#include <clkit/sample/options.hpp>

#include <unistd.h>
#include <cstdio>
#include <cstring>

namespace {

int make_project(int argc, char** argv) {
  std::string from = "template";
  bool help = false;
  const std::vector<clkit::Option> options = {clkit::option("from", from, "the sample to copy"),
                                              clkit::option("help", help, "print this text")};
  const std::string usage = "Usage: clkit new FOLDER [options]\n" + clkit::describe(options);
  const std::vector<std::string> folders = clkit::parse_options(argc, argv, options);
  if (help) {
    std::printf("Starts a project as a copy of a sample. The program takes the folder's name.\n\n%s",
                usage.c_str());
    return 0;
  }
  if (folders.size() != 1) throw clkit::InputError("name one folder: clkit new myproject [--from=matrixMul]");

  const std::string home = sdk_home(), script = home + "/tools/new-project.sh";
  execl("/bin/sh", "sh", script.c_str(), from.c_str(), folders[0].c_str(), home.c_str(), nullptr);
  throw clkit::Error(clkit::concat("cannot run ", script, ": ", std::strerror(errno)));
}

const Command command("new", "start a project in any folder, as a copy of a sample", make_project);

}  // namespace
