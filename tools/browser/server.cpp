#include "server.hpp"

#include "limits.hpp"
#include "routes.hpp"

#include <clkit/base/text.hpp>

#include <csignal>
#include <random>

using clkit::concat;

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

// The port is free, since an SSH tunnel may change it.
bool is_loopback(const std::string& host) {
  const size_t colon = host.find_last_not_of("0123456789");
  const std::string name = colon != std::string::npos && host[colon] == ':' ? host.substr(0, colon) : host;
  return name == "127.0.0.1" || name == "localhost" || name == "[::1]";
}

void require_trust(const Request& request, const std::string& token) {
  const Fields& headers = request.headers;
  if (!is_loopback(headers("host"))) throw Refusal(403, "This server answers only to localhost.");
  if (headers.count("origin") > 0 && headers("origin") != "http://" + headers("host")) {
    throw Refusal(403, "This server answers only its own page.");
  }
  if (!asks_for_page_file(request) && !equal_secrets(request.parameters("token"), token)) {
    throw Refusal(401, "Open the address that make browse printed, with its token.");
  }

  const size_t most = request.method == "PUT" ? limits::upload_bytes : limits::request_bytes;
  if (headers.count("transfer-encoding") + headers.count("content-encoding") > 0) {
    throw Refusal(411, "A request's body must be plain, with its length given.");
  }
  if (std::strtoull(headers("content-length").c_str(), nullptr, 10) > most) {
    throw Refusal(413, concat("That is more than ", clkit::describe_bytes(most), "."));
  }
}

}  // namespace

void serve(const Workshop& workshop, int port) {
  // Blocked before any thread starts, so that only sigwait sees them.
  sigset_t endings;
  sigemptyset(&endings);
  for (int ending : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&endings, ending);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);

  const std::string token = random_token();
  const HttpServer server(port, {[&](const Request& request) { require_trust(request, token); },
                                 [&](const Request& request) { return answer(request, workshop); }});
  std::printf("The clkit browser is at\n\n    http://127.0.0.1:%d/?token=%s\n\nCtrl-C stops it.\n",
              server.port(), token.c_str());
  std::fflush(stdout);

  int ending = 0;
  sigwait(&endings, &ending);
}
