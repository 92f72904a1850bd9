// European puts as the mean payoff of random final prices (Boyle, 1977). The second dimension of the
// range picks the option. No random number is ever stored.
//
// Example defines: CLKIT_LANES=4

#include <clkit/cl/philox.h>

// Each work-item draws 4 * CLKIT_LANES * rounds prices, and stores their mean discounted payoff.
kernel void monte_carlo(global const float* spots, global const float* strikes, global const float* years,
                        float rate, float volatility, global float* means, uint rounds, ulong seed) {
  const uint item = get_global_id(0), option = get_global_id(1);
  const float spread = volatility * sqrt(years[option]);
  const float discounted_strike = strikes[option] * exp(-rate * years[option]);
  const float discounted_median = spots[option] * exp(-0.5f * spread * spread);

  floatn sums = 0;
  for (uint round = 0; round < rounds; ++round) {
    uintn words[4] = {item * CLKIT_LANES + clkit_lane_numbers(), round, option, 0};
    floatn normals[4];
    clkit_philox(words, seed);
    clkit_normals(words, normals);
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      sums += max(discounted_strike - discounted_median * native_exp(spread * normals[k]), 0.0f);
    }
  }
  means[option * get_global_size(0) + item] = clkit_sum_lanes(sums) / (4.0f * CLKIT_LANES * rounds);
}
