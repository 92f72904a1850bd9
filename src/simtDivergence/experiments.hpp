// Each experiment adds steps that do the same work in different arrangements, and that fill `output`.
#pragma once

#include <clkit/sample.hpp>

/// Neighbours that take different branches, or loop for different times.
void add_divergence_steps(clkit::Sample& sample, clkit::Ladder& ladder, const clkit::Buffer<float>& output);

/// Prints how fast the reference for those steps runs.
void report_host_speed(clkit::Sample& sample);

/// Neighbours that read far apart, and too few work-items to keep the memory busy.
void add_memory_steps(clkit::Sample& sample, clkit::Ladder& ladder, const clkit::Buffer<float>& output);

/// The size of the output of add_memory_steps() is a multiple of this.
constexpr size_t most_fields = 16;
