#include "trainer.hpp"

#include <clkit/algo/reduce/reduce.hpp>
#include <clkit/algo/sort/sort.hpp>
#include <clkit/base/progress.hpp>

#include <cmath>

namespace {

constexpr double mean_memory = 0.9, square_memory = 0.999;

}  // namespace

Trainer::Trainer(Network& network, const Rows& rows, size_t epochs, double rate, uint64_t seed)
    : network_(network),
      random_(seed),
      rate_(rate),
      total_steps_(1.0 * epochs * clkit::divide_up(rows.size(), network.batch_size())),
      rows_(network.queue().upload(rows)),
      lots_(network.queue().device(), rows.size()),
      means_(network.queue().device(), network.weights().size()),
      squares_(network.queue().device(), network.weights().size()) {
  network.queue().fill(means_, 0);
  network.queue().fill(squares_, 0);
}

double Trainer::run_epoch() {
  const clkit::Queue& queue = network_.queue();
  queue.run(network_.program().kernel("draw_lots"), clkit::cover(lots_.size()), lots_, lots_.size(),
            random_.next());
  clkit::sort_by_key(queue, lots_, rows_);

  constexpr size_t batches_in_flight = 64;  // keeps the queue short, and the bar honest
  clkit::Progress progress("training", rows_.size());
  for (size_t first = 0, batch = 1; first < rows_.size(); first += network_.batch_size(), ++batch) {
    network_.backward(network_.forward(rows_, first));
    descend();
    if (batch % batches_in_flight == 0) queue.finish();
    progress.update(first);
  }
  return clkit::reduce(queue, network_.losses().slice(0, rows_.size())) / rows_.size();
}

void Trainer::descend() {
  const double schedule = 0.5 + 0.5 * std::cos(M_PI * steps_++ / total_steps_);
  const double correction =
      std::sqrt(1 - std::pow(square_memory, steps_)) / (1 - std::pow(mean_memory, steps_));
  network_.queue().run(network_.program().kernel("descend"), clkit::cover(means_.size()), network_.weights(),
                       network_.gradients(), means_, squares_, means_.size(), rate_ * schedule * correction,
                       mean_memory, square_memory);
}
