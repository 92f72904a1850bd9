#include "transfer.hpp"

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const clkit::Queue& queue = bench.queue();
  if (!bench.wants("upload") && !bench.wants("read") && !bench.wants("download")) return bench.finish();
  Transfer transfer{bench.random().uniform<uint32_t>(bench.size({10'007, 1 << 24, 1 << 27})), true};
  clkit::Buffer<uint32_t> buffer = bench::output<uint32_t>(queue, transfer.values.size());

  if (bench.wants("upload")) {
    const auto check = [&] { return clkit::compare(queue.download(buffer), transfer.values); };
    bench.compare("upload", {}, transfer, {[&] { buffer = queue.upload(transfer.values); }, {}, check});
  }
  transfer.to_device = false;
  queue.write(transfer.values, buffer);
  for (const bool is_new : {false, true}) {
    const std::string name = is_new ? "download" : "read";
    if (!bench.wants(name)) continue;
    std::vector<uint32_t> back(buffer.size());
    const auto run = [&] { is_new ? void(back = queue.download(buffer)) : queue.read(buffer, back); };
    bench.compare(name, {}, transfer, {run, {}, [&] { return clkit::compare(back, transfer.values); }});
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
