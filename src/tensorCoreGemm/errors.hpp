#pragma once

#include <clkit/sample.hpp>

/// Prints and checks the error of each of gemm's precisions, on well and badly scaled data, for sums of k
/// terms.
void report_errors(clkit::Sample& sample, size_t k);
