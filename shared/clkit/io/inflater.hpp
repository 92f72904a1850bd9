#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace clkit::detail {

/// Unpacks deflated bytes. zlib is loaded when it is first needed, so no program is linked to it.
class Inflater {
 public:
  /// Every failure is an InputError that starts with `name`.
  Inflater(std::string name, bool gzip);
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// Takes what it can off the front of `packed`, and returns how many bytes that gave.
  size_t unpack(std::string_view& packed, char* data, size_t room);
  /// Whether the bytes so far make a whole stream.
  bool is_at_end() const { return is_at_end_; }

 private:
  struct Stream;
  std::string name_;
  std::unique_ptr<Stream> stream_;
  bool is_at_end_ = false;
};

}  // namespace clkit::detail
