#include <clkit/algo/linear/common.hpp>

#include <clkit/algo/gemm/gemm.hpp>
#include <clkit/base/text.hpp>

namespace clkit::detail {

RawView block(const RawView& matrices, size_t top, size_t bottom, size_t left, size_t right) {
  return matrices.sliced(1, top, bottom).sliced(2, left, right);
}

RawBuffer allocate(const Queue& queue, Workspace* memory, ElementType type, size_t count) {
  return memory ? memory->take(type, count) : RawBuffer(queue.device(), type, count);
}

RawView new_matrices(const Queue& queue, Workspace* memory, ElementType type, const Shape& shape) {
  // Long columns start at cache lines, and an odd number of them apart, so that a row fills all cache sets.
  const size_t line = 64 / type.size, rows = shape[1];
  const size_t step = rows <= 128 ? rows : (divide_up(rows, line) | 1) * line;
  return {allocate(queue, memory, type, element_count({shape[0], shape[2], step})),
          Layout(shape, {shape[2] * step, 1, step})};
}

RawView with_batch(const RawView& matrices, const Shape& batch) {
  std::vector<size_t> strides = dense_strides(batch);
  for (size_t& stride : strides) stride *= matrices.layout.strides[0];
  strides.insert(strides.end(), {matrices.layout.strides[1], matrices.layout.strides[2]});
  return matrices.with(Layout(batch_shape(batch, {rows_of(matrices), columns_of(matrices)}), strides));
}

RawView as_matrices(Staging& staging, const RawView& view, RawBuffer (Staging::*otherwise)(const RawView&)) {
  const auto own = view.shape().end() - 2;
  const Shape shape{element_count({view.shape().begin(), own}), own[0], own[1]};
  return (view.layout.can_reshape(shape) ? view : RawView((staging.*otherwise)(view))).reshaped(shape);
}

RawView diagonal_of(const RawView& matrices) {
  const std::vector<size_t>& strides = matrices.layout.strides;
  return matrices.with(Layout({count_of(matrices), 1, std::min(rows_of(matrices), columns_of(matrices))},
                              {strides[0], 1, strides[1] + strides[2]}));
}

void write_identity(const Queue& queue, const RawView& matrices) {
  queue.fill(Buffer<uint32_t>(matrices.buffer), 0);
  map(queue, {"value", {{"value", 1}}}, diagonal_of(matrices));
}

Event multiply_add(const Queue& queue, double alpha, const RawView& a, const RawView& b, double beta,
                   const RawView& c) {
  GemmOptions options;
  options.alpha = alpha;
  options.beta = beta;
  return gemm(queue, a, b, c, options);
}

Verdicts::Verdicts(Buffer<uint32_t> own, const MatrixStatus& status) : words(std::move(own)) {
  if (status && status->layout.is_dense()) reported = Buffer<uint32_t>(status->buffer.slice(0, words.size()));
}

Verdicts Verdicts::part(size_t first, size_t count) const {
  return {words.slice(first, count), reported.empty() ? MatrixStatus() : reported.slice(first, count)};
}

void Verdicts::pass_all(const Queue& queue) const {
  queue.fill(words, 0);
  if (!reported.empty()) queue.fill(reported, 0);
}

void Verdicts::report(const Queue& queue, const MatrixStatus& status, const char* name,
                      const char* fault) const {
  if (status && reported.empty()) copy(queue, view(words, status->shape()), *status);
  if (status) return;
  const std::vector<uint32_t> all = queue.download(words);
  const auto failed = std::find_if(all.begin(), all.end(), [](uint32_t word) { return word != 0; });
  if (failed == all.end()) return;
  const size_t matrix = failed - all.begin(), pivot = *failed - 1;
  throw SingularMatrix(
      matrix, pivot,
      concat(name, ": ", name_of_matrix(matrix, all.size()), " ", fault,
             " to working precision, or is not finite. It fails at pivot ", pivot, ", counting from 0."));
}

RightSides::RightSides(Checks& checks, const Shape& batch, const Shape& a, ElementType type, const RawView& b,
                       const RawView& x, InPlace in_place)
    : batch_(batch), b_(b), x_(x) {
  checks.require_type("b", b, {type});
  checks.require_type("x", x, {type});
  const bool vectors = b.rank() <= 1 || (b.rank() == x.rank() && b.rank() < batch.size() + 2);
  const Shape common = checks.common_shape(
      {{"the batch of a", batch}, {"that of b", checks.batch_of("b", b, vectors ? 1 : 2)}});
  const size_t each = vectors ? 1 : b.shape().back();
  const auto given = [&](size_t rows) {
    return vectors ? batch_shape(common, {rows}) : batch_shape(common, {rows, each});
  };
  b_ = checks.reads("b", b, given(a[1]), common.size()).reshaped(batch_shape(common, {a[1], each}));
  x_ = checks.writes("x", x, given(a[2]), in_place).reshaped(batch_shape(common, {a[2], each}));
  batch_.insert(batch_.begin(), common.size() - batch.size(), 1);
  if (a[0] > 0) columns_ = element_count(common) / a[0] * each;
}

RawView RightSides::spread(const RawView& work, size_t rows) const {
  Layout layout = with_batch(work, batch_).layout;
  layout.shape = x_.shape();
  layout.shape[batch_.size()] = rows;
  size_t step = layout.shape.back() * layout.strides.back();
  for (size_t axis = batch_.size(); axis-- > 0;) {
    if (batch_[axis] != 1) continue;
    layout.strides[axis] = step;
    step *= layout.shape[axis];
  }
  return work.with(layout);
}

RawView RightSides::load(const Queue& queue, Workspace& workspace) const {
  const size_t rows = b_.shape()[batch_.size()], room = std::max(rows, x_.shape()[batch_.size()]);
  RawView work = new_matrices(queue, &workspace, b_.type(), {element_count(batch_), room, columns_});
  if (room > rows) queue.fill(Buffer<uint32_t>(work.buffer), 0);
  copy(queue, b_, spread(work, rows));
  return work;
}

std::optional<RawView> RightSides::as_columns(const RawView& side) const {
  const Shape shape{element_count(batch_), side.shape()[batch_.size()], columns_};
  if (columns_ != side.shape().back() || !side.layout.can_reshape(shape)) return std::nullopt;
  return side.reshaped(shape);
}

RawView RightSides::read(const Queue& queue, Workspace& workspace) const {
  const std::optional<RawView> b = as_columns(b_);
  return b ? *b : load(queue, workspace).sliced(1, 0, b_.shape()[batch_.size()]);
}

Event RightSides::store(const Queue& queue, const RawView& work, const Buffer<uint32_t>& status) const {
  const RawView x = spread(work, x_.shape()[batch_.size()]);
  if (status.empty()) return copy(queue, x, x_);
  return map(queue, {"failed ? NAN : x", {{"failed", view(status, batch_shape(batch_, {1, 1}))}, {"x", x}}},
             x_);
}

Defines defines_for(const Queue& queue, const RawView& matrices) {
  return {{"T", matrices.type().name()}, {"ON_CPU", queue.device().traits().cpu}};
}

Buffer<uint32_t> exchange_for(const Queue& queue, Workspace& workspace, bool is_shared, size_t bytes) {
  constexpr size_t counter_bytes = 128;
  Buffer<uint32_t> words = workspace.take<uint32_t>(is_shared ? (counter_bytes + bytes) / 4 : 1);
  if (is_shared) queue.fill(words, UINT32_MAX);
  return words;
}

const TunedProgram& program_for(const Queue& queue, const MatrixTable& table, const RawView& matrices) {
  return table.choose(queue.device(), matrices, defines_for(queue, matrices)).program;
}

size_t panel_width(const TunedProgram& tuned, const RawView& matrices) {
  const size_t columns = columns_of(matrices), held = tuned["HELD"] / matrices.type().size;
  const size_t room = held > 0 ? held / (rows_of(matrices) | 1) : SIZE_MAX;
  return columns <= std::min(room, tuned["WHOLE"]) ? columns : std::min(room, tuned["WIDTH"]);
}

}  // namespace clkit::detail
