#include <clkit/runtime/queue/refusal.hpp>

#include <clkit/runtime/memory/allocation.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

// Scratch memory is numbered as it is taken. All other memory has the number 0.
thread_local uint64_t latest_taken = 0, oldest_written = 0;

}  // namespace

WriteWatch::WriteWatch() : start_(latest_taken), oldest_before_(std::exchange(oldest_written, UINT64_MAX)) {}

WriteWatch::~WriteWatch() { oldest_written = std::min(oldest_written, oldest_before_); }

bool WriteWatch::only_own_scratch() const { return oldest_written > start_; }

void WriteWatch::note_scratch(const RawBuffer& buffer) {
  if (!buffer.empty()) buffer.allocation().taken = ++latest_taken;
}

void WriteWatch::note_write(const RawBuffer& buffer) {
  if (!buffer.empty()) oldest_written = std::min(oldest_written, buffer.allocation().taken);
}

}  // namespace clkit::detail
