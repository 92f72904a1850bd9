// What the generators must give: computed on the host, and as their authors published it.
#pragma once

#include "generators.hpp"

void twisters_on_host(std::vector<uint32_t>& words, size_t length, uint32_t seed);
void philox_on_host(std::vector<uint32_t>& words, uint64_t seed);

/// Compares some normal values with the Box-Muller transform of the words that they came from.
clkit::Verdict check_normals(const std::vector<float>& normals, const std::vector<uint32_t>& words,
                             const std::vector<size_t>& positions);

clkit::Verdict check_published_twister(const clkit::Sample& sample, const clkit::Program& program);
clkit::Verdict check_published_philox(const clkit::Sample& sample, const Philox& philox);
