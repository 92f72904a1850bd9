// All that training needs besides matrix products. A matrix has a row for each example of the batch.

#include <clkit/cl/philox.h>

// Gathers the batch's examples, and standardises them.
kernel void gather(global const float* data, uint features, global const uint* rows, uint first,
                   global const float* means, global const float* scales, global float* inputs, uint stride) {
  const size_t feature = get_global_id(0), example = get_global_id(1);
  if (feature >= features) return;
  const float value = data[(size_t)rows[first + example] * features + feature];
  inputs[example * stride + feature] = (value - means[feature]) * scales[feature];
}

// Softmax and cross-entropy. Gives each example's loss and likeliest class, and the derivative of the
// batch's mean loss by each score.
kernel void judge(global const float* scores, uint class_count, uint stride, global const uint* rows,
                  uint first, uint count, global const uint* classes, global float* deltas,
                  global float* losses, global uint* guesses) {
  const size_t example = get_global_id(0);
  if (example >= count) return;
  scores += example * stride;
  deltas += example * stride;

  uint best = 0;
  for (uint i = 1; i < class_count; ++i) best = scores[i] > scores[best] ? i : best;
  const float top = scores[best];  // taken off every score, so that exp cannot overflow
  float sum = 0;
  for (uint i = 0; i < class_count; ++i) sum += exp(scores[i] - top);

  const uint truth = classes[rows[first + example]];
  for (uint i = 0; i < class_count; ++i) deltas[i] = (exp(scores[i] - top) / sum - (i == truth)) / count;
  losses[first + example] = log(sum) + (truth < class_count ? top - scores[truth] : 0);
  guesses[first + example] = best;
}

// Adam (Kingma and Ba, 2015): each weight moves by its mean gradient over the gradient's typical size.
// `rate` includes the correction for averages that started at 0.
kernel void descend(global float* restrict weights, global const float* restrict gradients,
                    global float* restrict means, global float* restrict squares, uint count, float rate,
                    float mean_memory, float square_memory) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  const float gradient = gradients[i];
  const float mean = gradient + mean_memory * (means[i] - gradient);
  const float square = gradient * gradient + square_memory * (squares[i] - gradient * gradient);
  means[i] = mean;
  squares[i] = square;
  weights[i] -= rate * mean / (sqrt(square) + 1e-8f);
}

// Sorting rows by these shuffles them.
kernel void draw_lots(global uint* lots, uint count, ulong seed) {
  uint words[4] = {(uint)get_global_id(0), 0, 0, 0};
  if (words[0] >= count) return;
  clkit_philox(words, seed);
  lots[get_global_id(0)] = words[0];
}
