// The server's end of a clkit::Viewer. It holds one frame, and asks for the next only when a page
// wants it, so a slow or vanished page costs the program nothing.
#pragma once

#include <condition_variable>
#include <cstdio>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

class Live {
 public:
  struct News {
    size_t version = 0;                        // grows with each message
    std::map<std::string, std::string> texts;  // the latest help, status, paused, error and note
    std::vector<std::string> sliders;          // NAME MIN MAX STEP VALUE HELP
    std::string frame;                         // a JPEG file
  };

  /// Calls `run` with the program's end of a socket, and listens to the other end meanwhile.
  /// Returns what `run` does. Throws if the program broke the protocol.
  int host(const std::function<int(int socket)>& run);

  /// Waits a moment for something later than this version. A frame that is no later is left out.
  News watch(size_t seen);
  /// Passes on lines of drag, zoom, key and set. Throws Refusal for any other.
  void send_input(const std::string& lines);

 private:
  void listen(std::FILE* messages);
  void take(const std::string& kind, std::string bytes);
  void send(const std::string& line);
  std::vector<std::string>::iterator find_slider(const std::string& name);

  std::mutex mutex_;
  std::condition_variable changed_;
  int socket_ = -1;
  News news_;
  size_t frame_version_ = 0;
};
