#pragma once

#include <string>

namespace clkit {

/// The outcome of one check, and a few words on what was seen.
struct Verdict {
  bool passed;
  std::string detail;
};

}  // namespace clkit
