// Checks a call of gemm, and brings it into a form that the kernels take.

#include <clkit/algo/gemm/product.hpp>

#include <clkit/algo/gemv/gemv.hpp>
#include <clkit/array/call_key.hpp>

#include <algorithm>

namespace clkit {
namespace detail {
namespace {

// Kernels count rows, columns and the steps between rows in 32 bits. Offsets have 64.
constexpr size_t longest_side = (size_t{1} << 31) - 1024;
// With a shorter side, splitting the inputs takes longer than a product in fp32.
constexpr size_t shortest_split_side = 128;
// From this depth on, a product with one row or column is left to gemv, whose tiles are not mostly empty.
constexpr size_t shortest_vector = 64, shortest_of_many = 9;
// So many products with short vectors would leave even more of each tile empty. Tensor cores have thin tiles.
constexpr size_t longest_dot = 32, many_dots = 1 << 16, thin_tile = 64, many_thin_tiles = 1 << 12;
// gemv takes no 16-bit numbers. From so many on, a reduction repays its second launch.
constexpr size_t many_terms = 1 << 24;
// A c this small would leave most of a GPU's smallest tile empty.
constexpr size_t few_sums = 32;
constexpr uint64_t cached_elements = 1 << 20;

bool uses_tensor_cores(const Device& device, const Product& p) {
  if (device.traits().nvidia_sm < 80) return false;
  if (p.is_split()) return std::min({p.m(), p.n(), p.k()}) >= shortest_split_side;
  return p.a.type() != element_type<float> || p.precision == Precision::tf32;
}

/// For a kernel that does not take them, 16-bit numbers are copied to floats.
bool needs_copy(const RawView& matrices, bool takes_16_bits) {
  const Storage storage = storage_of(matrices);
  return !storage.is_regular || storage.leading > longest_side ||
         (!takes_16_bits && matrices.type().size == 2);
}

/// A CPU's kernel widens a and b as it packs them.
bool reads_16_bits(const Device& device, bool tensor_cores) {
  return tensor_cores || device.traits().target == Target::cpu;
}

Event multiply_through_copies(const Queue& queue, Product product, bool tensor_cores) {
  const auto kernels = tensor_cores ? tensor_core_product : plain_product;
  const bool keeps_type = reads_16_bits(queue.device(), tensor_cores);
  const ElementType type = keeps_type ? product.a.type() : product.sum_type();
  Workspace workspace(queue);
  for (RawView* input : {&product.a, &product.b}) {
    if (needs_copy(*input, keeps_type))
      *input = copied(queue, workspace, *input, type, storage_of(*input).transposed);
  }
  if (!needs_copy(product.c, tensor_cores)) return kernels(queue, product);

  const RawView sums = scratch_matrices(workspace, product.sum_type(), product.c.shape(), false);
  kernels(queue, product.into(sums));
  return scale_and_add(queue, product.alpha, sums, product.beta, product.c);
}

bool suits_gemv(const Product& p) {
  const size_t shortest = p.c.size() >= many_dots ? shortest_of_many : shortest_vector;
  return p.a.type().size > 2 && std::min(p.m(), p.n()) == 1 && p.k() >= shortest;
}

bool suits_reduce(const Device& device, const Product& p) {
  const bool tensor_cores = uses_tensor_cores(device, p);
  const bool is_long = !tensor_cores && p.k() >= shortest_vector;
  if (std::min(p.m(), p.n()) > 1) {
    return is_long && device.traits().target != Target::cpu && p.m() * p.n() <= few_sums &&
           p.c.size() * p.k() >= many_terms / 4;
  }
  if (p.k() > longest_dot) return is_long && p.c.size() * p.k() >= many_terms;
  return p.c.size() >= many_dots && (!tensor_cores || p.tiles(thin_tile, thin_tile) >= many_thin_tiles);
}

Event multiply_by_reducing(const Queue& queue, const Product& p) {
  return detail::multiply_by_reducing(queue, p.a.reshaped({p.batch(), p.m(), 1, p.k()}),
                                      p.b.transposed().reshaped({p.batch(), 1, p.n(), p.k()}), p.c, p.alpha,
                                      p.beta);
}

Event multiply(const Queue& queue, Product product) {
  if (suits_gemv(product)) {
    const Product p = product.n() == 1 ? product : product.mirrored();
    return clkit::gemv(queue, p.a, p.b.at(2, 0), p.c.at(2, 0), {p.alpha, p.beta});
  }
  if (suits_reduce(queue.device(), product)) return multiply_by_reducing(queue, product);
  if (storage_of(product.c).transposed) product = product.mirrored();
  const bool tensor_cores = uses_tensor_cores(queue.device(), product);
  const bool keeps_type = reads_16_bits(queue.device(), tensor_cores);
  if (!tensor_cores && !needs_copy(product.a, keeps_type) && !needs_copy(product.b, keeps_type) &&
      !needs_copy(product.c, false)) {
    return plain_product(queue, product);
  }

  // Copies take up to twice the bytes of what they copy, and should stay a small part of the device's memory.
  const DeviceInfo& info = queue.device().info();
  const uint64_t most_bytes = std::min({info.max_allocation, info.global_memory / 16, uint64_t{1} << 33});
  uint64_t most_elements = most_bytes / 2 / product.a.type().size;
  // A CPU keeps them in its cache, if that seldom copies the smaller operand again.
  if (queue.device().traits().target == Target::cpu) {
    const uint64_t smaller = uint64_t{product.k()} * std::min(product.m(), product.n());
    most_elements = std::min(most_elements, std::max(cached_elements, 16 * std::min(smaller, most_elements)));
  }
  Event last;
  for (Product& block : cut_product(std::move(product), most_elements))
    last = multiply_through_copies(queue, std::move(block), tensor_cores);
  return last;
}

/// The kernels take one axis for the batch. Where several do not join into one, the shortest is a loop.
Event multiply_batch(const Queue& queue, RawView a, RawView b, RawView c, const GemmOptions& options) {
  if (c.rank() == 3) {
    return multiply(queue, {std::move(a), std::move(b), std::move(c), options.alpha, options.beta,
                            options.precision, options.sharing_bytes});
  }
  const Shape batch(c.shape().begin(), c.shape().end() - 2);
  const size_t count = element_count(batch), m = c.shape().end()[-2], n = c.shape().back(),
               k = a.shape().back();
  const Shape of_a{count, m, k}, of_b{count, k, n}, of_c{count, m, n};
  if (a.layout.can_reshape(of_a) && b.layout.can_reshape(of_b) && c.layout.can_reshape(of_c))
    return multiply_batch(queue, a.reshaped(of_a), b.reshaped(of_b), c.reshaped(of_c), options);

  const size_t axis = std::min_element(batch.begin(), batch.end()) - batch.begin();
  Event last;
  for (size_t i = 0; i < batch[axis]; ++i)
    last = multiply_batch(queue, a.at(axis, i), b.at(axis, i), c.at(axis, i), options);
  return last;
}

void require_types(const Checks& checks, const RawView& a, const RawView& b, const RawView& c) {
  const auto name = [](const RawView& view) { return view.is_bfloat16 ? "bfloat16" : view.type().name(); };
  const bool narrow = a.is_bfloat16 || a.type() == element_type<half>;
  if (!narrow && a.type() != element_type<float> && a.type() != element_type<double>)
    checks.refuse(concat("a holds ", name(a), ", but must hold float, double, half or bfloat16"));
  if (name(b) != name(a)) checks.refuse(concat("b holds ", name(b), ", but a holds ", name(a)));
  if (name(c) != name(a) && !(narrow && c.type() == element_type<float>))
    checks.refuse(concat("c holds ", name(c), ", but must hold ", name(a), narrow ? " or float" : ""));
}

/// Takes nothing about the layouts from `options`.
Event check_and_multiply(Checks checks, const Queue& queue, const Shape& batch, RawView a, RawView b,
                         RawView c, const GemmOptions& options) {
  require_types(checks, a, b, c);
  const size_t m = a.shape().end()[-2], k = a.shape().back(), n = b.shape().back();
  if (std::max({m, n, k}) > longest_side) checks.refuse(concat("a side may be at most ", longest_side));
  const bool only_scales = k == 0 || options.alpha == 0;  // and so c may overlap the inputs
  Checks alone = checks;
  a = checks.reads("a", a, batch_shape(batch, {m, k}), batch.size());
  b = checks.reads("b", b, batch_shape(batch, {k, n}), batch.size());
  c = (only_scales ? alone : checks).writes("c", c, batch_shape(batch, {m, n}));
  if (c.size() == 0) return {};
  checks.require_arithmetic(a.type());
  if (only_scales) return scale(queue, options.beta, c);
  return multiply_batch(queue, std::move(a), std::move(b), std::move(c), options);
}

Event multiply_buffers(const Queue& queue, size_t m, size_t n, size_t k, const RawView& a, const RawView& b,
                       const RawView& c, const GemmOptions& o) {
  const Checks checks(queue.device(), "gemm");
  RawView of_a = matrices_in(checks, "a", a, {o.batch, m, k}, o.transpose_a, o.lda, o.stride_a);
  RawView of_b = matrices_in(checks, "b", b, {o.batch, k, n}, o.transpose_b, o.ldb, o.stride_b);
  RawView of_c = matrices_in(checks, "c", c, {o.batch, m, n}, false, o.ldc, o.stride_c);
  return check_and_multiply(checks, queue, {o.batch}, std::move(of_a), std::move(of_b), std::move(of_c), o);
}

Event multiply_views(const Queue& queue, const RawView& a, const RawView& b, const RawView& c,
                     const GemmOptions& o) {
  const Checks checks(queue.device(), "gemm");
  if (o.lda || o.ldb || o.ldc || o.batch != 1 || o.stride_a || o.stride_b || o.stride_c)
    checks.refuse(
        "Views have their own steps and batch, so leave lda, ldb, ldc, batch and the strides unset");
  const Shape batch = checks.common_shape({{"a's batch", checks.batch_of("a", a, 2)},
                                           {"b's", checks.batch_of("b", b, 2)},
                                           {"c's", c.rank() > 2 ? checks.batch_of("c", c, 2) : Shape{}}});
  return check_and_multiply(checks, queue, batch, o.transpose_a ? a.transposed() : a,
                            o.transpose_b ? b.transposed() : b, c, o);
}

}  // namespace

void add_to(CallKey& key, const GemmOptions& options) {
  const auto& [alpha, beta, transpose_a, transpose_b, lda, ldb, ldc, batch, stride_a, stride_b, stride_c,
               precision, sharing_bytes] = options;
  key.add(alpha, beta, transpose_a, transpose_b, lda, ldb, ldc, batch, stride_a, stride_b, stride_c,
          precision, sharing_bytes);
}

Event gemm(const Queue& queue, size_t m, size_t n, size_t k, const RawView& a, const RawView& b,
           const RawView& c, const GemmOptions& o) {
  return repeatable(multiply_buffers, queue, m, n, k, a, b, c, o);
}

}  // namespace detail

Event gemm(const Queue& queue, const RawView& a, const RawView& b, const RawView& c, const GemmOptions& o) {
  return detail::repeatable(detail::multiply_views, queue, a, b, c, o);
}

}  // namespace clkit
