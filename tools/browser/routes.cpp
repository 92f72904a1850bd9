#include "routes.hpp"

#include "catalogue.hpp"
#include "limits.hpp"
#include "page_files.hpp"

#include <clkit/base/text.hpp>

#include <fcntl.h>

#include <cstdio>

using nlohmann::json;

namespace {

Response send_json(const json& value) { return {{{"Content-Type", "application/json"}}, as_text(value)}; }

Response send_bytes(const std::string& bytes) {
  return {{{"Content-Type", "application/octet-stream"}}, bytes};
}

// An SVG can hold a script, which the sandbox stops even if the file is opened by itself.
Response send_file(int file, const std::string& name) {
  return {
      {{"Content-Type", media_type(name)},
       {"Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"}},
      "",
      file};
}

Response page_file(const Tree& sdk, const std::string& name) {
  const std::map<std::string, std::string> files = page_files(sdk);
  if (files.count(name) == 0) throw Refusal(404, "There is no such file.");
  const std::string type = clkit::ends_with(name, ".js")    ? "text/javascript"
                           : clkit::ends_with(name, ".css") ? "text/css"
                           : is_picture(name)               ? media_type(name)
                                                            : "text/html";
  return {{{"Content-Type", type},
           {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"}},
          files.at(name)};
}

/// An open file without a name, which holds the folder as a tar archive.
int archive(const Tree& folder) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  const auto take = [&](const std::string& bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size();
  };
  if (!file || run_program({{"tar", "-cf", "-", "--exclude=*/.*", "."}, folder.folder()}, take) != 0 ||
      std::fflush(file.get()) != 0 || std::ferror(file.get())) {
    throw std::runtime_error("The files could not be packed. Is the disk full, or the run still writing?");
  }
  return fcntl(fileno(file.get()), F_DUPFD_CLOEXEC, 0);
}

json parse_shallow(const std::string& body) {
  return json::parse(body, [](int depth, json::parse_event_t, json&) {
    if (depth > 4) throw Refusal(400, "The request is nested too deeply.");
    return true;
  });
}

/// A function for each address under /api.
struct Api {
  const Request& request;
  const Workshop& workshop;

  std::string path() const { return request.parameters("path"); }
  size_t number(const char* name) const {
    return std::strtoul(request.parameters(name).c_str(), nullptr, 10);
  }
  std::shared_ptr<Job> job() const { return workshop.jobs.find(number("job")); }

  Response catalogue() const { return send_json(::catalogue(workshop.sdk)); }
  Response text() const { return send_json(page_text(workshop.sdk, path())); }
  Response documents() const { return send_json(::documents(workshop.sdk, path())); }

  Response picture() const {
    if (!is_picture(path())) throw Refusal(404, "That is not a picture.");
    return send_file(workshop.sdk.open(path()), path());
  }

  Response upload() const {
    require_plain_name(request.parameters("name"));
    workshop.jobs.upload(request.parameters("name"), request.body);
    return {};
  }

  Response start() const {
    const json order = parse_shallow(request.body);
    const Job::Script script = script_for(order, workshop);
    const std::string kind = order.at("kind");
    // One that was left behind would take half of the device from the new one.
    for (const auto& [id, earlier] : workshop.jobs.all()) {
      if (kind == "live" && earlier->order().kind == kind) earlier->stop();
    }
    return send_json(workshop.jobs.start({kind, request.body}, script));
  }

  Response stop() const {
    job()->stop();
    return {};
  }

  Response jobs() const {
    json list = json::array();
    for (const auto& [id, kept] : workshop.jobs.all()) {
      list.push_back({{"job", id},
                      {"request", json::parse(kept->order().text)},
                      {"started", kept->order().time},
                      {"outcome", kept->outcome()}});
    }
    return send_json(list);
  }

  Response output() const {
    const Job::News news = job()->news(number("from"));
    Response response = send_bytes(news.output);
    if (!news.outcome.empty()) response.headers["Outcome"] = news.outcome;
    return response;
  }

  Response results() const { return send_json(job()->scratch().files()); }
  Response result() const { return send_file(job()->scratch().open(path()), path()); }
  Response all_results() const { return send_file(archive(job()->scratch()), "results.tar"); }

  /// A line of JSON, and then the frame if it is new.
  Response live() const {
    const Live::News news = job()->watch(number("seen"));
    const json state = {{"version", news.version}, {"texts", news.texts}, {"sliders", news.sliders}};
    return send_bytes(as_text(state) + "\n" + news.frame);
  }

  Response input() const {
    job()->live().send_input(request.body);
    return {};
  }
};

const std::map<std::string, Response (Api::*)() const> routes = {
    {"GET /api/catalogue", &Api::catalogue}, {"GET /api/text", &Api::text},
    {"GET /api/documents", &Api::documents}, {"GET /api/picture", &Api::picture},
    {"PUT /api/upload", &Api::upload},       {"POST /api/start", &Api::start},
    {"POST /api/stop", &Api::stop},          {"GET /api/jobs", &Api::jobs},
    {"GET /api/output", &Api::output},       {"GET /api/results", &Api::results},
    {"GET /api/result", &Api::result},       {"GET /api/archive", &Api::all_results},
    {"GET /api/live", &Api::live},           {"POST /api/input", &Api::input}};

}  // namespace

bool asks_for_page_file(const Request& request) {
  return request.method == "GET" && request.path.rfind('/') == 0;
}

Response answer(const Request& request, const Workshop& workshop) try {
  if (asks_for_page_file(request))
    return page_file(workshop.sdk, request.path == "/" ? "index.html" : request.path.substr(1));
  const auto route = routes.find(request.method + " " + request.path);
  if (route == routes.end()) throw Refusal(404, "There is no such address.");
  return (Api{request, workshop}.*route->second)();
} catch (const json::exception& failure) {
  throw Refusal(400, failure.what());
}
