// The part of libmicrohttpd that the browser needs.
#pragma once

#include <functional>
#include <map>
#include <string>

struct MHD_Daemon;

/// Names and values, in which a missing name has the value "".
struct Fields : std::map<std::string, std::string> {
  using map::map;
  std::string operator()(const std::string& name) const { return count(name) > 0 ? at(name) : ""; }
};

struct Request {
  std::string method, path, body;
  Fields headers;  // their names are in lower case
  Fields parameters;
};

struct Response {
  Fields headers;
  std::string body = "";
  int file = -1;  // an open file to send in place of the body, and then to close
  int status = 200;
};

/// Listens on loopback for as long as it lives, with a thread for each connection.
class HttpServer {
 public:
  /// What either throws becomes the response.
  struct Handlers {
    std::function<void(const Request&)> admit;  // before the body is read
    std::function<Response(const Request&)> answer;
  };

  /// Port 0 takes any free one. Throws InputError.
  HttpServer(int port, Handlers handlers);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  int port() const;

 private:
  Handlers handlers_;
  MHD_Daemon* daemon_;
};
