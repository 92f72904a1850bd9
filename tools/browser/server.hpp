#pragma once

#include "scripts.hpp"

/// Serves the page on loopback, and prints its address. Port 0 takes any free one.
/// Returns on SIGINT, SIGTERM or SIGHUP.
void serve(const Workshop& workshop, int port);
