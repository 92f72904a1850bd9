#include "server.hpp"

#include "catalogue.hpp"
#include "limits.hpp"
#include "page_files.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <httplib.h>

#include <csignal>
#include <random>

using clkit::concat;
using httplib::Request;
using httplib::Response;
using nlohmann::json;

namespace {

std::string random_token() {
  std::random_device source("/dev/urandom");
  return clkit::format("%08x%08x%08x%08x", source(), source(), source(), source());
}

// In constant time, so that the answer's delay says nothing about the token.
bool equal_secrets(const std::string& given, const std::string& secret) {
  int differences = given.size() != secret.size();
  for (size_t i = 0; i < std::min(given.size(), secret.size()); ++i) differences |= given[i] ^ secret[i];
  return differences == 0;
}

/// Runs before the body is read. The Host's port is free, since an SSH tunnel may change it.
void require_trust(const Request& request, const std::string& token) {
  const std::string host = request.get_header_value("Host");
  static const std::regex loopback(R"((127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?)");
  if (host.size() > 30 || !std::regex_match(host, loopback))
    throw Refusal(403, "This server answers only to localhost.");
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
    throw Refusal(403, "This server answers only its own page.");
  }
  const bool is_page_file = request.method == "GET" && request.path.rfind('/') == 0;
  if (!is_page_file && !equal_secrets(request.get_param_value("token"), token)) {
    throw Refusal(401, "Open the address that make browse printed, with its token.");
  }

  const size_t most = request.method == "PUT" ? limits::upload_bytes : limits::request_bytes;
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      (request.method != "GET" && !request.has_header("Content-Length"))) {
    throw Refusal(411, "A request's body must be plain, with its length given.");
  }
  if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) > most) {
    throw Refusal(413, concat("That is more than ", clkit::describe_bytes(most), "."));
  }
}

void refuse(Response& response, const Refusal& refusal) {
  response.status = refusal.status;
  response.set_content(refusal.what(), "text/plain; charset=utf-8");
}

/// Turns what a handler throws into the answer.
template <class Handler>
httplib::Server::Handler guarded(Handler handler) {
  return [handler](const Request& request, Response& response) {
    try {
      handler(request, response);
    } catch (const Refusal& refusal) {
      refuse(response, refusal);
    } catch (const json::exception& failure) {
      refuse(response, {400, failure.what()});
    } catch (const std::exception& failure) {
      refuse(response, {500, failure.what()});
    }
  };
}

void send_json(Response& response, const json& value) {
  response.set_content(as_text(value), "application/json");
}

// An SVG can hold a script, which the sandbox stops even if the file is opened by itself.
void send_file(Response& response, const Tree& tree, const std::string& path) {
  response.set_content(tree.read(path, limits::served_file_bytes), media_type(path));
  response.set_header("Content-Security-Policy",
                      "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:");
}

json parse_shallow(const std::string& body) {
  return json::parse(body, [](int depth, json::parse_event_t, json&) {
    if (depth > 4) throw Refusal(400, "The request is nested too deeply.");
    return true;
  });
}

void add_reading_routes(httplib::Server& server, const Tree& sdk) {
  server.Get(R"(/([\w.-]{0,40}))", guarded([&](const Request& request, Response& response) {
               const std::string name =
                   request.matches[1].length() > 0 ? request.matches[1].str() : "index.html";
               const std::map<std::string, std::string> files = page_files(sdk);
               if (files.count(name) == 0) throw Refusal(404, "There is no such file.");
               const std::string type = clkit::ends_with(name, ".js")    ? "text/javascript"
                                        : clkit::ends_with(name, ".css") ? "text/css"
                                        : is_picture(name)               ? media_type(name)
                                                                         : "text/html";
               response.set_content(files.at(name), type);
               response.set_header("Content-Security-Policy",
                                   "default-src 'self'; base-uri 'none'; frame-ancestors 'none'");
             }));
  server.Get("/api/catalogue",
             guarded([&](const Request&, Response& response) { send_json(response, catalogue(sdk)); }));
  server.Get("/api/text", guarded([&](const Request& request, Response& response) {
               send_json(response, page_text(sdk, request.get_param_value("path")));
             }));
  server.Get("/api/picture", guarded([&](const Request& request, Response& response) {
               if (!is_picture(request.get_param_value("path"))) throw Refusal(404, "That is not a picture.");
               send_file(response, sdk, request.get_param_value("path"));
             }));
}

void add_running_routes(httplib::Server& server, const Workshop& workshop) {
  Jobs& jobs = workshop.jobs;
  const auto number = [](const Request& request, const char* name) {
    return std::strtoul(request.get_param_value(name).c_str(), nullptr, 10);
  };
  const auto job = [&jobs, number](const Request& request) { return jobs.find(number(request, "job")); };

  server.Put("/api/upload", guarded([&](const Request& request, Response&) {
               require_plain_name(request.get_param_value("name"));
               jobs.upload(request.get_param_value("name"), request.body);
             }));
  server.Post("/api/start", guarded([&](const Request& request, Response& response) {
                send_json(response, jobs.start(script_for(parse_shallow(request.body), workshop)));
              }));
  server.Post("/api/stop", guarded([=](const Request& request, Response&) { job(request)->stop(); }));
  server.Get("/api/output", guarded([=](const Request& request, Response& response) {
               const Job::News news = job(request)->news(number(request, "from"));
               response.set_content(news.output, "application/octet-stream");
               if (!news.outcome.empty()) response.set_header("Outcome", news.outcome);
             }));
  server.Get("/api/results", guarded([=](const Request& request, Response& response) {
               send_json(response, job(request)->scratch().files());
             }));
  server.Get("/api/result", guarded([=](const Request& request, Response& response) {
               send_file(response, job(request)->scratch(), request.get_param_value("path"));
             }));
}

int bind_to_loopback(httplib::Server& server, int port) {
  // httplib would set SO_REUSEPORT, and so share the port with whoever holds it.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int bound = port == 0                                ? server.bind_to_any_port("127.0.0.1")
                    : server.bind_to_port("127.0.0.1", port) ? port
                                                             : -1;
  if (bound < 0)
    throw clkit::InputError(concat("cannot listen on port ", port, ": it may be in use. Choose another."));
  return bound;
}

}  // namespace

void serve(const Workshop& workshop, int port) {
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t endings;
  sigemptyset(&endings);
  for (int ending : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&endings, ending);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);

  const std::string token = random_token();
  httplib::Server server;
  server.set_keep_alive_max_count(1);  // or the unread body of a refused request would be taken for the next
  server.set_payload_max_length(limits::upload_bytes);
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"Referrer-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"}});
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    try {
      require_trust(request, token);
      return httplib::Server::HandlerResponse::Unhandled;
    } catch (const Refusal& refusal) {
      refuse(response, refusal);
      return httplib::Server::HandlerResponse::Handled;
    }
  });
  add_reading_routes(server, workshop.sdk);
  add_running_routes(server, workshop);

  port = bind_to_loopback(server, port);
  std::thread listener([&] { server.listen_after_bind(); });
  while (!server.is_running()) std::this_thread::yield();
  std::printf("The clkit browser is at\n\n    http://127.0.0.1:%d/?token=%s\n\nCtrl-C stops it.\n", port,
              token.c_str());
  std::fflush(stdout);

  int ending = 0;
  sigwait(&endings, &ending);
  server.stop();
  listener.join();
}
