// Chooses how a device computes the products that tensor cores can take.

#include <clkit/algo/tensor/tensor.hpp>

#include <clkit/base/shape.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>
#include <atomic>

namespace clkit::detail {
namespace {

// With a shorter side, splitting the inputs takes longer than a product in fp32.
constexpr size_t shortest_split_side = 128;

Operand advanced(Operand operand, size_t elements) {
  operand.buffer = operand.buffer.slice(elements, operand.buffer.size() - elements);
  return operand;
}

/// Long sides are cut at a whole number of tiles, which also keeps the second half aligned.
size_t first_half(size_t length) { return round_up(length / 2, length > 512 ? 256 : 1); }

std::array<Product, 2> halves_of(const Product& whole) {
  Product first = whole, second = whole;
  if (whole.batch > 1) {
    first.batch = whole.batch / 2;
    second.batch -= first.batch;
    for (Operand* operand : {&second.a, &second.b, &second.c}) {
      *operand = advanced(*operand, first.batch * operand->stride);
    }
  } else if (whole.m > whole.n) {
    first.m = first_half(whole.m);
    second.m -= first.m;
    second.a = advanced(whole.a, first.m * (whole.a.transposed ? 1 : whole.a.leading));
    second.c = advanced(whole.c, first.m * whole.c.leading);
  } else {
    first.n = first_half(whole.n);
    second.n -= first.n;
    second.b = advanced(whole.b, first.n * (whole.b.transposed ? whole.b.leading : 1));
    second.c = advanced(whole.c, first.n);
  }
  return {first, second};
}

/// Why the driver will not build one of Hopper's kernels. Empty for any other failure.
std::string refusal_in(const Error& failure) {
  if (dynamic_cast<const Unsupported*>(&failure)) return split(failure.what(), "\n")[0];
  return contains(failure.what(), "too much shared data") ? "the driver allows too little local memory" : "";
}

Event on_tensor_cores(const Queue& queue, const Product& product) {
  // By the driver, which all NVIDIA devices share.
  static std::atomic<bool> wgmma_refused = false, doubles_refused = false;
  const bool doubles = product.a.buffer.type() == element_type<double>;
  std::atomic<bool>& refused = doubles ? doubles_refused : wgmma_refused;
  if (queue.device().traits().nvidia_sm == 90 && !refused) {
    try {
      return tensor_core_product(queue, product, doubles ? Family::hopper_doubles : Family::wgmma);
    } catch (const Error& failure) {
      const std::string reason = refusal_in(failure);
      if (reason.empty()) throw;
      if (!refused.exchange(true)) notice("gemm uses Ampere's kernels, which are slower, because " + reason);
    }
  }
  return tensor_core_product(queue, product, Family::mma);
}

}  // namespace

const char* format_of(const RawBuffer& buffer) {
  switch (buffer.type().scalar) {
    case Scalar::float16: return "HALF";
    case Scalar::uint16: return "BFLOAT16";
    case Scalar::float32: return "FLOAT";
    default: return "DOUBLE";
  }
}

std::vector<Product> pieces_of(const Product& product, uint64_t most) {
  const double m = product.m, n = product.n, k = product.k;
  const bool fits = std::max({m * k, k * n, m * n}) * product.batch <= most;
  if (fits || m * n * product.batch == 1) return {product};

  const std::array<Product, 2> halves = halves_of(product);
  std::vector<Product> pieces = pieces_of(halves[0], most);
  for (const Product& piece : pieces_of(halves[1], most)) pieces.push_back(piece);
  return pieces;
}

Event tensor_product(const Queue& queue, const Product& product) {
  const DeviceInfo& info = queue.device().info();
  const ElementType type = product.a.buffer.type();
  const bool tensor_cores =
      queue.device().traits().nvidia_sm >= 80 &&
      !(is_split(product) && std::min({product.m, product.n, product.k}) < shortest_split_side);
  if (!tensor_cores && type.size > 2) return plain_product(queue, product);

  // The copies in scratch memory take up to twice the bytes of what they copy, and should stay a
  // small part of the device's memory. The kernels that make them count in 32 bits.
  const uint64_t scratch_limit = std::min({info.max_allocation, info.global_memory / 16, uint64_t{1} << 33});
  Event last;
  for (const Product& piece : pieces_of(product, scratch_limit / (2 * type.size))) {
    last = tensor_cores ? on_tensor_cores(queue, piece) : widened_product(queue, piece);
  }
  return last;
}

}  // namespace clkit::detail
