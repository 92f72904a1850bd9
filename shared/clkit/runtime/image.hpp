#pragma once

#include <clkit/base/element.hpp>
#include <clkit/runtime/device.hpp>

namespace clkit {

/// How a kernel reads 8- and 16-bit channels. Wider ones are always read as they are.
enum class Channels {
  normalized,  // as floats from 0 (or -1) to 1, by read_imagef; these can be filtered
  integer,     // as they are, by read_imageui or read_imagei
};

/// The part of Image<Pixel> that does not depend on Pixel. A depth of 0 makes a 2-D image.
class RawImage {
 public:
  RawImage(const Device& device, ElementType pixel, size_t width, size_t height, size_t depth,
           Channels channels);
  static RawImage adopt(const Device& device, ElementType pixel, cl_mem image);

  size_t width() const { return extent_[0]; }
  size_t height() const { return extent_[1]; }
  size_t depth() const { return extent_[2]; }
  const std::array<size_t, 3>& extent() const { return extent_; }
  int dimensions() const { return dimensions_; }
  /// The number of pixels.
  size_t size() const { return width() * height() * depth(); }

  const Device& device() const { return device_; }
  cl_mem get() const {
    if (!memory_.get()) detail::throw_unusable("Image");
    return memory_.get();
  }

 private:
  explicit RawImage(const Device& device) : device_(device) {}

  Device device_;
  std::array<size_t, 3> extent_{};
  int dimensions_ = 2;
  detail::MemoryHandle memory_;
};

/// An image2d_t or image3d_t. Pixel has 1, 2 or 4 components: float, uint8_t, clkit::uchar4 and so on.
/// Throws Unsupported if the device has no images, or none of this format.
template <class Pixel>
class Image : public RawImage {
 public:
  using value_type = Pixel;

  Image(const Device& device, size_t width, size_t height, Channels channels = Channels::normalized)
      : RawImage(device, element_type<Pixel>, width, height, 0, channels) {}
  Image(const Device& device, size_t width, size_t height, size_t depth,
        Channels channels = Channels::normalized)
      : RawImage(device, element_type<Pixel>, width, height, depth, channels) {}

  /// Someone else's 2-D or 3-D image in the device's context, which is retained. Its format must suit Pixel.
  static Image adopt(const Device& device, cl_mem image) {
    return Image(RawImage::adopt(device, element_type<Pixel>, image));
  }

 private:
  explicit Image(RawImage image) : RawImage(std::move(image)) {}
};

enum class Filter { nearest = CL_FILTER_NEAREST, linear = CL_FILTER_LINEAR };

/// What lies past an image's edge. repeat and mirror need Coordinates::normalized.
enum class Edge {
  clamp = CL_ADDRESS_CLAMP_TO_EDGE,
  zero = CL_ADDRESS_CLAMP,
  repeat = CL_ADDRESS_REPEAT,
  mirror = CL_ADDRESS_MIRRORED_REPEAT,
};

enum class Coordinates { pixels, normalized };

/// An argument for a sampler_t parameter.
class Sampler {
 public:
  explicit Sampler(const Device& device, Filter filter = Filter::nearest, Edge edge = Edge::clamp,
                   Coordinates coordinates = Coordinates::pixels);

  const Device& device() const { return device_; }
  cl_sampler get() const {
    if (!handle_.get()) detail::throw_unusable("Sampler");
    return handle_.get();
  }

 private:
  Device device_;
  detail::SamplerHandle handle_;
};

}  // namespace clkit
