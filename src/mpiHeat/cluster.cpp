#include "cluster.hpp"

#include <clkit/base/error.hpp>
#include <clkit/base/files.hpp>

#include <mpi.h>

#include <algorithm>
#include <cstdlib>

namespace cluster {
namespace {

bool has_started = false;

/// Started without mpirun or srun, Open MPI would still look for ssh, start a daemon and open ports.
void stay_local_if_alone() {
  for (const char* sign : {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (!clkit::environment(sign).empty()) return;
  }
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
}

template <class T>
T combine(T value, MPI_Datatype type, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, type, operation, MPI_COMM_WORLD);
  return value;
}

}  // namespace

void join(int& argc, char**& argv) {
  // MPI may list the OpenCL devices, after which the loader would accept no further driver.
  clkit::Device::all();
  stay_local_if_alone();

  int threading = 0;  // OpenCL drivers have threads of their own
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  has_started = true;
  std::atexit([] { MPI_Finalize(); });
  if (rank() != 0 && !std::freopen("/dev/null", "w", stdout)) throw clkit::Error("cannot open /dev/null");
}

int abort(int status) {
  if (has_started && size() > 1) MPI_Abort(MPI_COMM_WORLD, status);
  return status;
}

int rank() {
  int value = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &value);
  return value;
}

int size() {
  int value = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &value);
  return value;
}

clkit::Device own_device(const clkit::Device& first) {
  MPI_Comm machine;
  int rank_on_machine = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &rank_on_machine);
  MPI_Comm_free(&machine);

  std::vector<clkit::Device> alike;
  for (const clkit::Device& device : clkit::Device::all()) {
    if (device.name() == first.name()) alike.push_back(device);
  }
  const size_t start = std::find(alike.begin(), alike.end(), first) - alike.begin();
  return alike[(start + rank_on_machine) % alike.size()];
}

void barrier() { MPI_Barrier(MPI_COMM_WORLD); }

double sum(double value) { return combine(value, MPI_DOUBLE, MPI_SUM); }

uint64_t sum(uint64_t value) { return combine(value, MPI_UINT64_T, MPI_SUM); }

double largest(double value) { return combine(value, MPI_DOUBLE, MPI_MAX); }

}  // namespace cluster
