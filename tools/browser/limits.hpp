// docs/browser.md states these.
#pragma once

#include <cstddef>
#include <stdexcept>

namespace limits {
constexpr size_t connections = 128, header_bytes = 256 << 10;
constexpr size_t request_bytes = 64 << 10, upload_bytes = 64 << 20, kept_uploads = 8;
constexpr size_t text_file_bytes = 1 << 20, site_picture_bytes = 64 << 20;
constexpr size_t output_bytes = 1 << 20, written_file_bytes = 1 << 30, listed_files = 2000;
constexpr size_t running_jobs = 4, kept_jobs = 16, job_seconds = 600;
constexpr size_t frame_bytes = 16 << 20, live_text_bytes = 64 << 10, sliders = 32, input_line_bytes = 256;
}  // namespace limits

/// A request that the server will not serve, with its HTTP status.
struct Refusal : std::runtime_error {
  Refusal(int code, const std::string& reason) : std::runtime_error(reason), status(code) {}
  int status;
};
