#pragma once

#include <stdexcept>
#include <string>

namespace clkit {

/// Every failure. what() says what was tried, what went wrong, and what to do about it.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, int code = 0) : std::runtime_error(message), code_(code) {}

  /// The OpenCL status, such as CL_OUT_OF_RESOURCES, or 0 if the failure has none.
  int code() const { return code_; }

 private:
  int code_;
};

/// A bad option or file. A sample exits with status 2.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The device lacks a feature, such as double precision. A sample prints SKIPPED.
class Unsupported : public Error {
 public:
  using Error::Error;
};

}  // namespace clkit
