#include <clkit/io/inflater.hpp>

#include <clkit/base/error.hpp>
#include <clkit/base/text.hpp>

#include <dlfcn.h>

#include <algorithm>

namespace clkit::detail {

/// zlib's z_stream, whose size it checks. Declaring it spares the core zlib's headers.
struct Inflater::Stream {
  struct Side {
    const char* next;
    unsigned available;
    unsigned long total;
  } in, out;
  const char* message;
  void *state, *allocate, *free, *opaque;
  int data_type;
  unsigned long checksum, reserved;
};

namespace {

enum Status { ok = 0, stream_end = 1, no_progress = -5 };
constexpr int window_bits = 15, with_gzip_header = 16, no_flush = 0;

void* zlib() {
  static void* const library = dlopen("libz.so.1", RTLD_NOW | RTLD_LOCAL);
  return library;
}

template <class... Arguments>
int call(const char* function, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(zlib(), function))(arguments...);
}

}  // namespace

Inflater::Inflater(std::string name, bool gzip)
    : name_(std::move(name)), stream_(std::make_unique<Stream>()) {
  if (!zlib()) throw InputError(name_ + ": it is compressed, and reading that needs the package zlib1g");
  const int status = call("inflateInit2_", stream_.get(),
                          gzip ? window_bits + with_gzip_header : -window_bits, "1", int{sizeof(Stream)});
  if (status != ok) throw InputError(concat(name_, ": zlib cannot start, and gives the status ", status));
}

Inflater::~Inflater() { call("inflateEnd", stream_.get()); }

size_t Inflater::unpack(std::string_view& packed, char* data, size_t room) {
  if (is_at_end_) call("inflateReset", stream_.get());  // a gzip file may be several, end to end
  stream_->in.next = packed.data();
  stream_->in.available = packed.size();
  stream_->out.next = data;
  stream_->out.available = std::min<size_t>(room, 1 << 30);
  const int status = call("inflate", stream_.get(), no_flush);
  if (status != ok && status != stream_end && status != no_progress) {
    throw InputError(concat(name_, ": the compressed data is damaged: ",
                            stream_->message ? stream_->message : concat("zlib's status ", status)));
  }
  is_at_end_ = status == stream_end;
  packed.remove_prefix(packed.size() - stream_->in.available);
  return stream_->out.next - data;
}

}  // namespace clkit::detail
