#include <clkit/runtime/image.hpp>

#include <clkit/base/text.hpp>
#include <clkit/runtime/device/device_state.hpp>

namespace clkit {
namespace {

void require_images(const Device& device) {
  if (!device.info().has_images) throw Unsupported(device.name() + " has no images");
}

cl_channel_type channel_type(ElementType pixel, Channels channels) {
  const bool normalized = channels == Channels::normalized;
  switch (pixel.scalar) {
    case Scalar::int8: return normalized ? CL_SNORM_INT8 : CL_SIGNED_INT8;
    case Scalar::uint8: return normalized ? CL_UNORM_INT8 : CL_UNSIGNED_INT8;
    case Scalar::int16: return normalized ? CL_SNORM_INT16 : CL_SIGNED_INT16;
    case Scalar::uint16: return normalized ? CL_UNORM_INT16 : CL_UNSIGNED_INT16;
    case Scalar::int32: return CL_SIGNED_INT32;
    case Scalar::uint32: return CL_UNSIGNED_INT32;
    case Scalar::float16: return CL_HALF_FLOAT;
    case Scalar::float32: return CL_FLOAT;
    default:
      throw Error("an image cannot hold pixels of " + pixel.name(), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  }
}

cl_channel_order channel_order(ElementType pixel) {
  switch (pixel.width) {
    case 1: return CL_R;
    case 2: return CL_RG;
    case 4: return CL_RGBA;
    default:
      throw Error("a pixel has 1, 2 or 4 components, unlike " + pixel.name(),
                  CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  }
}

std::array<size_t, 3> largest_extent(const Device& device, int dimensions) {
  const auto limit = [&](cl_device_info key) { return device.query<size_t>(key); };
  if (dimensions == 2) return {limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT), 1};
  return {limit(CL_DEVICE_IMAGE3D_MAX_WIDTH), limit(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
          limit(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
}

}  // namespace

RawImage::RawImage(const Device& device, ElementType pixel, size_t width, size_t height, size_t depth,
                   Channels channels)
    : device_(device), extent_{width, height, depth == 0 ? 1 : depth}, dimensions_(depth == 0 ? 2 : 3) {
  require_images(device);
  const std::string action = concat("make an image of ", join(extent_, "x"), " ", pixel.name(), " pixels");
  const std::array<size_t, 3> largest = largest_extent(device, dimensions_);
  for (size_t axis = 0; axis < 3; ++axis) {
    if (extent_[axis] > 0 && extent_[axis] <= largest[axis]) continue;
    throw Error(concat("cannot ", action, ": ", device.name(), " allows 1x1x1 to ", join(largest, "x")),
                CL_INVALID_IMAGE_SIZE);
  }
  const double bytes = 1.0 * extent_[0] * extent_[1] * extent_[2] * pixel.size;
  if (bytes > device.info().max_allocation) {
    throw Error(concat("cannot ", action, ": that is ", describe_bytes(bytes), ", and ", device.name(),
                       " allows ", describe_bytes(device.info().max_allocation), " in one image"),
                CL_INVALID_IMAGE_SIZE);
  }

  const cl_image_format layout{channel_order(pixel), channel_type(pixel, channels)};
  cl_image_desc description{};
  description.image_type = dimensions_ == 2 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
  description.image_width = width;
  description.image_height = height;
  description.image_depth = depth;
  cl_int status;
  do {
    memory_ = detail::MemoryHandle(
        clCreateImage(device.context(), CL_MEM_READ_WRITE, &layout, &description, nullptr, &status));
  } while (detail::makes_room(device, status));
  if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED) {
    throw Unsupported(concat(device.name(), " has no images of ", pixel.name(), " pixels"), status);
  }
  if (status != CL_SUCCESS) throw_status(status, action);
}

RawImage RawImage::adopt(const Device& device, ElementType pixel, cl_mem image) {
  detail::require_handle(image, "Image");
  RawImage adopted(device);
  adopted.memory_ = detail::MemoryHandle::retained(image);
  const auto kind = detail::query_value<cl_mem_object_type>(clGetMemObjectInfo, image, CL_MEM_TYPE);
  if (kind != CL_MEM_OBJECT_IMAGE2D && kind != CL_MEM_OBJECT_IMAGE3D)
    throw Error("cannot adopt this memory as an Image: it is no 2-D or 3-D image", CL_INVALID_MEM_OBJECT);
  detail::require_context(device, detail::query_value<cl_context>(clGetMemObjectInfo, image, CL_MEM_CONTEXT),
                          "the image to adopt");

  const auto size = [&](cl_image_info key) {
    return detail::query_value<size_t>(clGetImageInfo, image, key);
  };
  const cl_channel_type type =
      detail::query_value<cl_image_format>(clGetImageInfo, image, CL_IMAGE_FORMAT).image_channel_data_type;
  if (size(CL_IMAGE_ELEMENT_SIZE) != pixel.size ||
      (type != channel_type(pixel, Channels::normalized) && type != channel_type(pixel, Channels::integer))) {
    throw Error(concat("cannot adopt an image as pixels of ", pixel.name(), ": its own have ",
                       size(CL_IMAGE_ELEMENT_SIZE), " bytes, and the channel type ", format("0x%X", type)),
                CL_IMAGE_FORMAT_MISMATCH);
  }
  const bool is_flat = kind == CL_MEM_OBJECT_IMAGE2D;
  adopted.dimensions_ = is_flat ? 2 : 3;
  adopted.extent_ = {size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), is_flat ? 1 : size(CL_IMAGE_DEPTH)};
  return adopted;
}

Sampler::Sampler(const Device& device, Filter filter, Edge edge, Coordinates coordinates) : device_(device) {
  require_images(device);
  const bool normalized = coordinates == Coordinates::normalized;
  if (!normalized && (edge == Edge::repeat || edge == Edge::mirror)) {
    throw Error("a sampler that repeats or mirrors needs Coordinates::normalized", CL_INVALID_VALUE);
  }
  cl_int status;
  handle_ = detail::SamplerHandle(clCreateSampler(device.context(), normalized,
                                                  static_cast<cl_addressing_mode>(edge),
                                                  static_cast<cl_filter_mode>(filter), &status));
  check(status, "make a sampler");
}

}  // namespace clkit
