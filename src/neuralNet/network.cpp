#include "network.hpp"

#include <clkit/algo/gemm/gemm.hpp>
#include <clkit/array/map.hpp>

#include <algorithm>

using clkit::Buffer;
using clkit::cover;

Network::Network(const clkit::Queue& queue, const Model& model, const Dataset& data, size_t batch_size)
    : queue_(queue),
      // The averages of a unit that never fires sink to denormals, which are very slow on a CPU.
      program_(queue.device(), "network.cl", {}, "-cl-denorms-are-zero"),
      batch_size_(std::min(batch_size, data.rows)),
      host_classes_(classes_of(data, model)),
      classes_(queue.upload(host_classes_)),
      guesses_(queue.device(), data.rows),
      data_(queue.upload(data.values)),
      means_(queue.upload(model.means)),
      scales_(queue.upload(model.scales)),
      weights_(queue.upload(model.weights)),
      gradients_(queue.device(), model.weights.size()),
      losses_(queue.device(), data.rows) {
  for (size_t level = 0; level < model.widths.size(); ++level) {
    const size_t width = model.widths[level],
                 stride = clkit::round_up(width + 1, 4);  // rows start on 16 bytes
    const std::vector<float> ones(clkit::element_count({batch_size_, stride}), 1);
    levels_.push_back({width, stride, model.first_weight(level), queue.upload(ones), queue.upload(ones)});
  }
}

Buffer<float> Network::matrix(const Buffer<float>& all, size_t layer) const {
  const size_t first = levels_[layer].first_weight;
  return all.slice(first, levels_[layer + 1].first_weight - first);
}

size_t Network::forward(const Buffer<uint32_t>& rows, size_t first) {
  const size_t count = std::min(batch_size_, rows.size() - first);
  const Level &input = levels_.front(), &output = levels_.back();
  queue_.run(program_.kernel("gather"),
             cover(input.width, count).groups(queue_.device().traits().group_size, 1), data_, input.width,
             rows, first, means_, scales_, input.activations, input.stride);

  for (size_t layer = 0; layer + 1 < levels_.size(); ++layer) {
    const Level &from = levels_[layer], &to = levels_[layer + 1];
    clkit::GemmOptions options;
    options.lda = from.stride;
    options.ldc = to.stride;
    clkit::gemm(queue_, count, to.width, from.width + 1, from.activations, matrix(weights_, layer),
                to.activations, options);
    const Buffer<float> sums = to.activations.slice(0, count * to.stride);
    if (&to != &output) clkit::map(queue_, {"sum < 0 ? 0 : sum", {{"sum", sums}}}, sums);
  }

  queue_.run(program_.kernel("judge"), cover(count), output.activations, output.width, output.stride, rows,
             first, count, classes_, output.deltas, losses_, guesses_);
  return count;
}

void Network::backward(size_t count) {
  for (size_t layer = levels_.size() - 1; layer-- > 0;) {
    const Level &from = levels_[layer], &to = levels_[layer + 1];
    clkit::GemmOptions by_weights;  // gradient = activations' * deltas
    by_weights.transpose_a = true;
    by_weights.lda = from.stride;
    by_weights.ldb = to.stride;
    clkit::gemm(queue_, from.width + 1, to.width, count, from.activations, to.deltas,
                matrix(gradients_, layer), by_weights);
    if (layer == 0) break;

    clkit::GemmOptions by_units;  // earlier deltas = deltas * weights'
    by_units.transpose_b = true;
    by_units.lda = to.stride;
    by_units.ldc = from.stride;
    clkit::gemm(queue_, count, from.width, to.width, to.deltas, matrix(weights_, layer), from.deltas,
                by_units);
    // A unit that was cut off passes no gradient back.
    const Buffer<float> deltas = from.deltas.slice(0, count * from.stride);
    clkit::map(queue_,
               {"activation > 0 ? delta : 0",
                {{"activation", from.activations.slice(0, deltas.size())}, {"delta", deltas}}},
               deltas);
  }
}

Evaluation Network::evaluate(const Rows& rows) {
  const Buffer<uint32_t> device_rows = queue_.upload(rows);
  for (size_t first = 0; first < rows.size();) first += forward(device_rows, first);

  Evaluation result{queue_.download(losses_.slice(0, rows.size())),
                    queue_.download(guesses_.slice(0, rows.size()))};
  for (size_t i = 0; i < rows.size(); ++i) {
    result.mean_loss += result.losses[i];
    result.accuracy += result.guesses[i] == host_classes_[rows[i]];
  }
  result.mean_loss /= rows.size();
  result.accuracy /= rows.size();
  return result;
}
