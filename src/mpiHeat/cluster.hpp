// The MPI job, and this process's place in it.
#pragma once

#include <clkit/runtime/device.hpp>

namespace cluster {

/// Starts MPI until the process exits. From here on only rank 0 writes to stdout.
void join(int& argc, char**& argv);
/// Ends every rank with this status, for the others would wait for this one for ever. Alone, returns it.
int abort(int status);

int rank();
int size();

/// The ranks of one machine take turns among its devices that are like `first`.
clkit::Device own_device(const clkit::Device& first);

// Every rank must call these together.
void barrier();
double sum(double value);
uint64_t sum(uint64_t value);
double largest(double value);

}  // namespace cluster
