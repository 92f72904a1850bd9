#pragma once

#include <clkit/base/vector_types.hpp>

/// Deriche's fit to the Gaussian (1993), as two damped waves: the weight at a distance n is the sum over
/// both of Re(residue * pole^n). Each float4 is their two real parts and then their two imaginary parts.
/// As in gaussian.cl.
struct Filter {
  clkit::float4 pole, residue;
  clkit::float4 settled;  // 1 / (1 - pole): the state after an endless run of ones
  clkit::float4 leap;     // pole^segment
};

Filter design_filter(double sigma, int segment);
