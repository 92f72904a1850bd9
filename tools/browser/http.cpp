#include "http.hpp"

#include "limits.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <microhttpd.h>
#include <netinet/in.h>
#include <unistd.h>

#include <csignal>

namespace {

constexpr unsigned idle_seconds = 60;

MHD_Result note_field(void* to, MHD_ValueKind kind, const char* name, size_t, const char* value,
                      size_t length) {
  Request& request = *static_cast<Request*>(to);
  const std::string text = value ? std::string(value, length) : "";
  if (kind == MHD_HEADER_KIND) request.headers.emplace(clkit::lowercase(name), text);
  if (kind == MHD_GET_ARGUMENT_KIND) request.parameters.emplace(name, text);
  return MHD_YES;
}

MHD_Result send(MHD_Connection* connection, Response response) {
  MHD_Response* message =
      response.file >= 0 ? MHD_create_response_from_fd64(lseek(response.file, 0, SEEK_END), response.file)
                         : MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                                           MHD_RESPMEM_MUST_COPY);
  if (!message) return MHD_NO;
  response.headers.insert({{"Cache-Control", "no-store"},
                           {"Referrer-Policy", "same-origin"},
                           {"X-Content-Type-Options", "nosniff"}});
  for (const auto& [name, value] : response.headers)
    MHD_add_response_header(message, name.c_str(), value.c_str());
  const MHD_Result queued = MHD_queue_response(connection, response.status, message);
  MHD_destroy_response(message);
  return queued;
}

// Called once after the headers, once for each piece of the body, and once at its end.
MHD_Result advance(void* context, MHD_Connection* connection, const char* path, const char* method,
                   const char*, const char* piece, size_t* piece_bytes, void** state) try {
  const auto& handlers = *static_cast<const HttpServer::Handlers*>(context);
  auto* request = static_cast<Request*>(*state);
  if (!request) {
    *state = request = new Request{method, path, "", {}, {}};
    for (MHD_ValueKind kind : {MHD_HEADER_KIND, MHD_GET_ARGUMENT_KIND})
      MHD_get_connection_values_n(connection, kind, note_field, request);
    handlers.admit(*request);
    return MHD_YES;
  }
  if (*piece_bytes == 0) return send(connection, handlers.answer(*request));
  request->body.append(piece, *piece_bytes);
  *piece_bytes = 0;
  return MHD_YES;
} catch (const std::exception& failure) {
  const auto* refusal = dynamic_cast<const Refusal*>(&failure);
  return send(
      connection,
      {{{"Content-Type", "text/plain; charset=utf-8"}}, failure.what(), -1, refusal ? refusal->status : 500});
}

void forget(void*, MHD_Connection*, void** state, MHD_RequestTerminationCode) {
  delete static_cast<Request*>(*state);
  *state = nullptr;
}

}  // namespace

HttpServer::HttpServer(int port, Handlers handlers) : handlers_(std::move(handlers)) {
  std::signal(SIGPIPE, SIG_IGN);
  sockaddr_in loopback{};
  loopback.sin_family = AF_INET;
  loopback.sin_port = htons(port);
  loopback.sin_addr.s_addr = htonl(INADDR_LOOPBACK);

  // The library keeps the cookies twice, and lets a request's text fill only half of its memory.
  MHD_OptionItem options[] = {{MHD_OPTION_SOCK_ADDR, 0, &loopback},
                              {MHD_OPTION_CONNECTION_MEMORY_LIMIT, 4 * limits::header_bytes, nullptr},
                              {MHD_OPTION_CONNECTION_LIMIT, limits::connections, nullptr},
                              {MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, nullptr},
                              {MHD_OPTION_END, 0, nullptr}};
  daemon_ = MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, port,
                             nullptr, nullptr, advance, &handlers_, MHD_OPTION_ARRAY, options,
                             MHD_OPTION_NOTIFY_COMPLETED, forget, nullptr, MHD_OPTION_END);
  if (!daemon_)
    throw clkit::InputError(
        clkit::concat("cannot listen on port ", port, ": it may be in use. Choose another."));
}

HttpServer::~HttpServer() { MHD_stop_daemon(daemon_); }

int HttpServer::port() const { return MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port; }
