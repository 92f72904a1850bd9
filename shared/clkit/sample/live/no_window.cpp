// Takes the place of window.cpp where SDL2's headers are missing.

#include <clkit/sample/live/exchange.hpp>

clkit::detail::Screen* clkit_open_window(clkit::detail::Exchange& /*exchange*/, const char* /*title*/) {
  return nullptr;
}
