#include <clkit/sample.hpp>

namespace {

using clkit::concat;
using clkit::describe_bytes;

const char* yes_or_no(bool value) { return value ? "yes" : "no"; }

void print_row(const clkit::Sample& sample, const char* label, const std::string& value) {
  sample.print(clkit::format("  %-24s", label), value);
}

void print_limits(const clkit::Sample& sample) {
  const clkit::Device& device = sample.device();
  const clkit::DeviceInfo& info = device.info();
  const auto row = [&](const char* label, const auto&... parts) {
    print_row(sample, label, concat(parts...));
  };

  sample.print("\nWhat the driver reports");
  row("platform", info.platform);
  row("vendor", info.vendor);
  row("version", info.version);
  row("driver", info.driver);
  row("compute units", info.compute_units, " at ", info.clock_mhz, " MHz");
  row("largest group", info.max_group_size, " work-items, within ", clkit::join(info.max_group_shape, "x"));
  row("global memory", describe_bytes(info.global_memory),
      info.unified_memory ? ", shared with the host" : "");
  row("largest buffer", describe_bytes(info.max_allocation));
  row("global memory cache", describe_bytes(device.query<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)));
  const bool on_chip = device.query<cl_device_local_mem_type>(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
  row("local memory", describe_bytes(info.local_memory), on_chip ? ", on chip" : ", in ordinary memory");
  row("constant memory", describe_bytes(info.constant_memory));
  row("sub-buffer alignment", describe_bytes(info.buffer_alignment));
  row("double, half", yes_or_no(info.has_fp64), ", ", yes_or_no(info.has_fp16));
  if (info.has_images) {
    row("largest 2-D image", device.query<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH), "x",
        device.query<size_t>(CL_DEVICE_IMAGE2D_MAX_HEIGHT));
  }
  for (size_t i = 0; i < info.extensions.size(); ++i) row(i == 0 ? "extensions" : "", info.extensions[i]);

  sample.print("\nWhat clkit makes of it");
  row("tuning rows", clkit::join(device.traits().tuning_keys));
  row("default group", device.traits().group_size);
  if (sample.quick() || device.traits().simulator) return;
  const clkit::Peaks peaks = clkit::peaks(device);
  row("measured bandwidth", clkit::describe_rate(peaks.bandwidth, "B/s"));
  row("measured fp32", clkit::describe_rate(peaks.fp32, "FLOP/s"));
  if (info.has_fp64) row("measured fp64", clkit::describe_rate(peaks.fp64, "FLOP/s"));
}

}  // namespace

int main(int argc, char** argv) try {
  clkit::Sample sample(argc, argv, "Lists the devices, and describes one of them.");
  const clkit::Queue& queue = sample.queue();
  const clkit::DeviceInfo& info = sample.device().info();
  sample.print("\nAll devices, best first; --device=N describes another\n", clkit::list_devices());
  print_limits(sample);

  // Ask the device itself.
  enum Fact {
    device_version,
    language_version,
    address_bits,
    float3_bytes,
    fp64,
    images,
    little_endian,
    count
  };
  const clkit::Buffer<int64_t> answers = sample.output<int64_t>(count);
  const clkit::Kernel probe = clkit::Program(sample.device(), "probe.cl").kernel("probe");
  const auto run = [&] { queue.run(probe, clkit::Range{1}, answers); };
  run();
  const std::vector<int64_t> facts = queue.download(answers);

  sample.print("\nWhat its compiler sees");
  print_row(sample, "__OPENCL_VERSION__", concat(facts[device_version]));
  print_row(sample, "__OPENCL_C_VERSION__", concat(facts[language_version]));
  print_row(sample, "size_t", concat(facts[address_bits], " bits"));
  print_row(sample, "float3", concat(facts[float3_bytes], " bytes"));
  print_row(sample, "cl_khr_fp64", yes_or_no(facts[fp64]));
  print_row(sample, "images", yes_or_no(facts[images]));
  print_row(sample, "little-endian", yes_or_no(facts[little_endian]));
  sample.print("");

  // Host and device must agree on these, or they could not share data.
  const int64_t seen[] = {facts[address_bits], facts[float3_bytes], facts[little_endian]};
  const int64_t reported[] = {static_cast<int64_t>(info.address_bits), sizeof(clkit::float3),
                              sample.device().query<cl_bool>(CL_DEVICE_ENDIAN_LITTLE)};
  sample.check("compiler against driver", clkit::compare(seen, reported));

  sample.time("one launch", clkit::Work().items(1, "launches"), run);
  return sample.finish();
} catch (...) {
  return clkit::report_failure();
}
