#include "scripts.hpp"

#include "limits.hpp"

#include <clkit/base/text.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>

using clkit::concat;
using nlohmann::json;

namespace {

/// A project's or an option's name, which make and getopt both take as just that.
std::string word(const std::string& text) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) || letter == '_' || letter == '-' || letter == '.' || letter == '+';
  };
  if (text.empty() || text.size() > 100 || !std::all_of(text.begin(), text.end(), is_allowed) ||
      std::strchr(".+-", text[0])) {
    throw Refusal(400, concat("\"", text, "\" cannot be a name here: use letters, digits, _ and -."));
  }
  return text;
}

struct Project {
  Project(const json& request, const Tree& sdk)
      : root(sdk.folder()), name(word(request.at("sample"))), debug(request.value("debug", false)) {
    if (!sdk.has("src/" + name + "/Makefile")) throw Refusal(404, concat("src/", name, " has no Makefile."));
  }

  /// Brings the program up to date, and returns its path. Throws if it does not build.
  std::string build(Job& job) const {
    const std::string setting = debug ? "dbg=1" : "dbg=0";
    std::string program;
    if (job.run({{"make", "-s", "src/" + name, setting}, root}) != 0 ||
        job.run({{"make", "-s", "-C", "src/" + name, "print-executable"}, root}, &program) != 0) {
      throw std::runtime_error(name + " was not built.");
    }
    return concat(root, debug ? "/bin/linux/debug/" : "/bin/linux/release/", word(clkit::trim(program)));
  }

  std::string root, name;
  bool debug;
};

// The program decides which options are files, so no option at all may hold a path.
std::vector<std::string> option_words(const json& options) {
  std::vector<std::string> words;
  for (const auto& [name, value] : options.get<std::map<std::string, json>>()) {
    if (value != true) require_plain_name(value);
    words.push_back(concat("--", word(name), value == true ? "" : "=" + value.get<std::string>()));
  }
  return words;
}

Job::Script run_sample(const json& request, const Workshop& workshop) {
  const Project project(request, workshop.sdk);
  const std::vector<std::string> options = option_words(request.value("options", json::object()));
  const auto uploads = request.value("uploads", std::vector<std::string>());
  for (const std::string& upload : uploads) require_plain_name(upload);

  std::vector<std::string> variables;
  if (request.contains("device"))
    variables.push_back(concat("CLKIT_DEVICE=", request["device"].get<unsigned>()));
  if (request.value("trace", false)) variables.emplace_back("CLKIT_TRACE=trace.json");
  const bool is_live = request.at("kind") == "live";
  if (is_live) variables.push_back(concat("CLKIT_LIVE=", channel_number, ",", channel_number));

  return [=, &jobs = workshop.jobs](Job& job) {
    for (const std::string& upload : uploads) jobs.copy_upload(upload, job);
    std::vector<std::string> arguments = options;
    arguments.insert(arguments.begin(), project.build(job));
    job.print(concat("$ ", project.name, " ", clkit::join(options, " "), "\n"));
    const auto run = [&](int channel) {
      return job.run({arguments, job.scratch().folder(), variables, channel});
    };
    return is_live ? job.live().host(run) : run(-1);
  };
}

Job::Script one_program(const Invocation& invocation) {
  return [invocation](Job& job) { return job.run(invocation); };
}

}  // namespace

void require_plain_name(const std::string& text) {
  const auto is_refused = [](unsigned char letter) { return letter == '/' || letter < ' '; };
  if (text.empty() || text.size() > 200 || clkit::contains(text, "..") ||
      std::any_of(text.begin(), text.end(), is_refused)) {
    throw Refusal(400,
                  "A value may name a file in the run's own folder, but no path: leave out / and \"..\".");
  }
}

Job::Script script_for(const json& request, const Workshop& workshop) {
  const std::string kind = request.at("kind"), &root = workshop.sdk.folder();
  if (kind == "run" || kind == "live") return run_sample(request, workshop);
  if (kind == "options") {
    return [project = Project(request, workshop.sdk)](Job& job) {
      return job.run({{project.build(job), "--help"}, job.scratch().folder()});
    };
  }
  if (kind == "new") {
    const std::string from = Project(request, workshop.sdk).name;
    return one_program({{"make", "-s", "new", "name=" + word(request.at("name")), "from=" + from}, root});
  }
  if (kind == "devices") return one_program({{workshop.clkit, "devices"}, root});
  if (kind == "peaks") return one_program({{workshop.clkit, "devices", "--peaks"}, root});
  if (kind == "measure") return one_program({{workshop.clkit, "devices", "--measure"}, root});
  if (kind == "doctor") return one_program({{workshop.clkit, "doctor"}, root});
  throw Refusal(400, "There is no such kind of job.");
}
