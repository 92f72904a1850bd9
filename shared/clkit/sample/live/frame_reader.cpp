#include <clkit/sample/live/frame_reader.hpp>

#include <clkit/sample/planes.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

namespace clkit {
namespace {

/// As in present.cl.
struct Layout {
  int32_t width, height;
  uint32_t column_step, row_step, colour_step;
};

bool holds_floats(const Pixels& picture) {
  return picture.values.type().scalar == element_type<float>.scalar;
}

bool is_dense_rgba(const Pixels& picture) {
  return !holds_floats(picture) && picture.channels == 4 && picture.column_step == 4 &&
         picture.row_step == 4 * picture.width && picture.channel_step == 1;
}

Layout checked_layout(const Pixels& picture) {
  require_picture_size(picture.width, picture.height);
  const ElementType type = picture.values.type();
  if (!holds_floats(picture) && type.scalar != element_type<uint8_t>.scalar &&
      type.scalar != element_type<uint32_t>.scalar)
    throw Error("a picture to show must hold bytes, floats, or a uint for each pixel");
  if (picture.channels < 1 || picture.channels > 4)
    throw Error(concat("a picture to show has 1 to 4 channels, not ", picture.channels));
  const size_t last = (picture.width - 1) * picture.column_step + (picture.height - 1) * picture.row_step +
                      (picture.channels - 1) * picture.channel_step;
  if (last >= picture.values.bytes() / (holds_floats(picture) ? sizeof(float) : 1)) {
    throw Error(concat("a buffer of ", picture.values.bytes(), " bytes is too small for a picture of ",
                       picture.width, "x", picture.height, " with ", picture.channels, " channels"));
  }
  return {static_cast<int32_t>(picture.width), static_cast<int32_t>(picture.height),
          static_cast<uint32_t>(picture.column_step), static_cast<uint32_t>(picture.row_step),
          static_cast<uint32_t>(picture.channels < 3 ? 0 : picture.channel_step)};
}

}  // namespace

Pixels::Pixels(const RawBuffer& values, size_t width, size_t height, size_t channels)
    : values(values),
      width(width),
      height(height),
      channels(channels),
      column_step(channels),
      row_step(width * channels),
      channel_step(1) {}

Pixels::Pixels(const PictureBuffer& picture)
    : Pixels(picture.values, picture.layout.row_size / picture.channels(), picture.layout.height,
             picture.channels()) {
  row_step = picture.layout.pitch;
}

Pixels::Pixels(const RawBuffer& values, const Planes& planes)
    : Pixels(values, planes.picture_width(), planes.picture_height(), planes.count) {
  column_step = 1;
  row_step = planes.width;
  channel_step = planes.width * planes.height;
}

Picture Pixels::download(const Queue& queue) const { return detail::FrameReader(queue).read(*this)->rgb(); }

namespace detail {

Picture Frame::rgb() const {
  Picture picture(width, height, 3);
  const auto* bytes = reinterpret_cast<const uint8_t*>(memory.data());
  for (size_t pixel = 0; pixel < picture.pixels(); ++pixel)
    std::copy_n(bytes + 4 * pixel, 3, &picture.values[3 * pixel]);
  return picture;
}

// Only the Viewer and its screen hold frames, so there are never more than a few.
std::shared_ptr<Frame> FrameReader::spare_frame(size_t width, size_t height) {
  auto spare =
      std::find_if(frames_.begin(), frames_.end(), [](auto& frame) { return frame.use_count() == 1; });
  std::atomic_thread_fence(std::memory_order_acquire);  // the screen's thread has finished with it
  if (spare == frames_.end()) spare = frames_.emplace(spare);
  if (!*spare || (*spare)->memory.size() < width * height)
    *spare = std::make_shared<Frame>(queue_, width * height);
  (*spare)->width = width;
  (*spare)->height = height;
  return *spare;
}

const Kernel& FrameReader::present(bool floats) {
  std::optional<Kernel>& kernel = kernels_[floats];
  if (!kernel) {
    kernel = Program(queue_.device(), "clkit/sample/live/present.cl", {{"T", floats ? "float" : "uchar"}})
                 .kernel("present");
  }
  return *kernel;
}

std::shared_ptr<const Frame> FrameReader::read(const Pixels& before, const Pixels& after, float split,
                                               const Pan& part, double scale) {
  const Layout layout = checked_layout(after), other = checked_layout(before);
  if (std::memcmp(&layout, &other, sizeof layout) != 0 || holds_floats(before) != holds_floats(after))
    throw Error("two pictures to compare must have the same size and layout");
  const size_t width = std::max(std::lround(scale * after.width), 1L),
               height = std::max(std::lround(scale * after.height), 1L), count = width * height;

  Buffer<uint32_t> source;
  if (is_dense_rgba(after) && scale == 1 && split == 0 && part.size == 1 && part.left == 0 && part.top == 0) {
    source = Buffer<uint32_t>(Buffer<uint8_t>(after.values).slice(0, 4 * count));
  } else {
    if (presented_.size() < count) presented_ = Buffer<uint32_t>(queue_.device(), count);
    source = presented_.slice(0, count);
    const bool floats = holds_floats(after);
    const ElementType type = floats ? element_type<float> : element_type<uint8_t>;
    const float2 corner{static_cast<float>(part.left * after.width),
                        static_cast<float>(part.top * after.height)};
    const float step = part.size / scale;
    queue_.run(present(floats), cover(width, height), before.values.as(type), after.values.as(type), layout,
               corner, step, std::clamp<int>(std::lround(step), 1, 4), std::lround(split * width), source,
               width, height);
  }
  std::shared_ptr<Frame> frame = spare_frame(width, height);
  queue_.read(source, Span<uint32_t>(frame->memory.data(), count));
  return frame;
}

}  // namespace detail
}  // namespace clkit
