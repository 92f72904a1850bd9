// American puts on a binomial tree (Cox, Ross and Rubinstein, 1979), an option to each lane of each
// work-item. Node j of level m has had j moves up and m - j down. Its value is the larger of what
// exercise pays there, and the discounted mean of nodes j and j + 1 of level m + 1.
//
// Example defines: CLKIT_LANES=4 PER_PASS=16 BATCH=4

#include <clkit/cl/lanes.h>

typedef struct {
  floatn spot, strike;
  floatn log_up;                  // of the factor by which the price moves in one step
  floatn up_weight, down_weight;  // probabilities, discounted
} Tree;

CLKIT_INLINE floatn node_value(Tree tree, floatn after_up, floatn after_down, floatn exercise) {
  return max(tree.up_weight * after_up + tree.down_weight * after_down, exercise);
}

// Takes the row of values from `level` to `level - 1`.
CLKIT_INLINE void go_back_one(Tree tree, global floatn* row, size_t stride, uint level) {
  const floatn two_ups = exp(2 * tree.log_up);
  floatn price = tree.spot * exp((1.0f - level) * tree.log_up);
  for (uint j = 0; j < level; ++j, price *= two_ups) {
    row[j * stride] = node_value(tree, row[(j + 1) * stride], row[j * stride], tree.strike - price);
  }
}

// Takes the row of values from `level` to `level - PER_PASS`, in one pass through memory. As node j is
// read, node j - 1 of the next level can be computed, then j - 2 of the one after that, and so on.
// Each new level needs to remember only its latest input, so all of that stays in registers.
CLKIT_INLINE void go_back_many(Tree tree, global floatn* row, size_t stride, uint level) {
  floatn latest[PER_PASS], price_ratio[PER_PASS];
  const floatn down = exp(-tree.log_up), two_ups = exp(2 * tree.log_up);
#pragma unroll
  for (uint k = 0; k < PER_PASS; ++k) {
    latest[k] = 0;
    price_ratio[k] = k == 0 ? down : price_ratio[k - 1] * down;
  }

  floatn price = tree.spot * exp(-(float)level * tree.log_up);
  floatn upcoming[BATCH];
#pragma unroll
  for (uint b = 0; b < BATCH; ++b) upcoming[b] = row[b * stride];

  for (uint first = 0; first <= level; first += BATCH) {
#pragma unroll
    for (uint b = 0; b < BATCH; ++b, price *= two_ups) {
      const uint j = first + b;
      floatn value = upcoming[b];
      upcoming[b] = row[(j + BATCH) * stride];  // early, so that the load is hidden behind the arithmetic
#pragma unroll
      for (uint k = 0; k < PER_PASS; ++k) {
        const floatn after_down = latest[k];
        latest[k] = value;
        value = node_value(tree, value, after_down, tree.strike - price * price_ratio[k]);
      }
      if (j >= PER_PASS) row[(j - PER_PASS) * stride] = value;  // the nodes before that lie outside the tree
    }
  }
}

// `rows` has levels + 2 BATCH values for each work-item, which leaves room to read ahead. Those of a group
// are interleaved.
kernel void tree(global const floatn* spots, global const floatn* strikes, global const floatn* years,
                 float rate, float volatility, global floatn* puts, uint n, uint levels,
                 global floatn* rows) {
  const size_t i = get_global_id(0), stride = get_local_size(0);
  if (i >= n) return;
  global floatn* row = rows + get_group_id(0) * stride * (levels + 2 * BATCH) + get_local_id(0);

  // expm1, because these factors are all close to 1, and it is their differences that count.
  const floatn step_years = years[i] / levels, log_up = volatility * sqrt(step_years);
  const floatn rise = expm1(log_up), fall = expm1(-log_up), growth = expm1(rate * step_years);
  const floatn up_chance = (growth - fall) / (rise - fall);
  const Tree tree = {spots[i], strikes[i], log_up, up_chance / (1 + growth), (1 - up_chance) / (1 + growth)};

  for (uint j = 0; j < levels + 2 * BATCH; ++j) {
    row[j * stride] = max(tree.strike - tree.spot * exp((2.0f * j - levels) * log_up), 0.0f);
  }
  uint level = levels;
  for (; PER_PASS > 1 && level >= PER_PASS; level -= PER_PASS) go_back_many(tree, row, stride, level);
  for (; level > 0; --level) go_back_one(tree, row, stride, level);
  puts[i] = row[0];
}
