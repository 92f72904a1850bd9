#include "transfer.hpp"

int main(int argc, char** argv) try {
  bench::Bench bench(argc, argv);
  const clkit::Queue& queue = bench.queue();
  if (!bench.wants("upload") && !bench.wants("read")) return bench.finish();
  Transfer transfer{bench.random().uniform<uint32_t>(bench.size({10'007, 1 << 24, 1 << 27})), true};
  clkit::Buffer<uint32_t> buffer = bench::output<uint32_t>(queue, transfer.values.size());

  if (bench.wants("upload")) {
    const auto check = [&] { return clkit::compare(queue.download(buffer), transfer.values); };
    bench.compare("upload", {}, transfer, {[&] { buffer = queue.upload(transfer.values); }, {}, check});
  }
  if (bench.wants("read")) {
    transfer.to_device = false;
    queue.write(transfer.values, buffer);
    std::vector<uint32_t> back(buffer.size());
    bench.compare(
        "read", {}, transfer,
        {[&] { queue.read(buffer, back); }, {}, [&] { return clkit::compare(back, transfer.values); }});
  }
  return bench.finish();
} catch (...) {
  return clkit::report_failure();
}
