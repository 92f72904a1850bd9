// Joins the trials of the released `clkit tune`, which reach each of its tables and check the results.
//   saved-rows            prints the device and the driver, as a tuning file of format 1 names them
//   saved-rows TABLE...   runs each table's trial, and prints the fields of the row that was used

#include "trial.hpp"

#include <clkit/runtime/tuning.hpp>

#include <cstdio>
#include <set>

int main(int argc, char** argv) {
  const clkit::Queue queue(clkit::Device::best());
  const clkit::Device device = queue.device();
  if (argc == 1) {
    std::printf("device %s\ndriver %s %s\n", device.name().c_str(), device.info().platform.c_str(),
                device.info().driver.c_str());
  }

  const std::set<std::string> tables(argv + 1, argv + argc);
  for (const Trial* trial : Trial::all()) {
    if (!tables.count(trial->table)) continue;
    const Workload workload = trial->make(queue);
    workload.run();
    const std::optional<clkit::TuningRow> row = clkit::row_in_use(device, trial->table);
    const clkit::Verdict verdict = workload.check();
    if (!verdict.passed) std::printf("%s is wrong: %s\n", trial->table.c_str(), verdict.detail.c_str());
    if (row) std::printf("%s %s\n", trial->table.c_str(), row->fields.c_str());
  }
}
