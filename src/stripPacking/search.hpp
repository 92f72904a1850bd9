#pragma once

#include "layout.hpp"

#include <clkit/runtime/queue.hpp>

struct SearchSettings {
  double seconds = 0;
  size_t most_rounds = SIZE_MAX;
  size_t population = 0;  // the most plans to keep; a job with many parts gets fewer
  uint64_t seed = 0;
};

struct SearchResult {
  Layout layout;
  Length first_height = 0;  // of the best plan before any was improved
  size_t population = 0;
  double layouts_built = 0, seconds = 0;
};

/// Looks for the lowest layout until the time is up, or none can be lower.
SearchResult search(const clkit::Queue& queue, const Job& job, const SearchSettings& settings);
