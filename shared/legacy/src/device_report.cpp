#include "support.hpp"

using namespace clkit::legacy;

// A constant's name, and the constant.
#define NAMED(constant) #constant, constant

namespace {

struct Bit {
  const char* name;
  cl_bitfield value;
};

class Report {
 public:
  Report(int log_mode, cl_device_id device) : log_mode_(log_mode), device_(device) {}

  /// Tabs bring the values to one column.
  void line(const std::string& name, const std::string& value) const {
    constexpr size_t tab = 8, value_column = 40;
    const size_t used = name.size() + 3,
                 tabs = used < value_column ? (value_column - used + tab - 1) / tab : 1;
    shrLogEx(log_mode_, 0, "  %s:%s%s\n", name.c_str(), std::string(tabs, '\t').c_str(), value.c_str());
  }

  void text(const char* name, cl_device_info key) const { line(name, device_text(device_, key)); }

  template <class T = cl_uint>
  void number(const char* name, cl_device_info key, const char* unit = "", int shift = 0) const {
    line(name, clkit::concat(device_value<T>(device_, key) >> shift, unit));
  }

  void choice(const char* name, cl_device_info key, const char* if_one = "yes",
              const char* otherwise = "no") const {
    line(name, device_value<cl_uint>(device_, key) == 1 ? if_one : otherwise);
  }

  std::vector<std::string> set_bits(cl_device_info key, std::initializer_list<Bit> bits) const {
    std::vector<std::string> names;
    for (const Bit& bit : bits) {
      if (device_value<cl_bitfield>(device_, key) & bit.value) names.emplace_back(bit.name);
    }
    return names;
  }

  void line_for_each_bit(const char* name, cl_device_info key, std::initializer_list<Bit> bits) const {
    for (const std::string& bit : set_bits(key, bits)) line(name, bit);
  }

 private:
  int log_mode_;
  cl_device_id device_;
};

void report_identity(const Report& report, cl_device_id device) {
  report.text(NAMED(CL_DEVICE_NAME));
  report.text(NAMED(CL_DEVICE_VENDOR));
  report.text(NAMED(CL_DRIVER_VERSION));
  report.text(NAMED(CL_DEVICE_VERSION));
  if (!clkit::starts_with(device_text(device, CL_DEVICE_VERSION), "OpenCL 1.0")) {
    report.text(NAMED(CL_DEVICE_OPENCL_C_VERSION));
  }
  report.line_for_each_bit(NAMED(CL_DEVICE_TYPE), {{NAMED(CL_DEVICE_TYPE_CPU)},
                                                   {NAMED(CL_DEVICE_TYPE_GPU)},
                                                   {NAMED(CL_DEVICE_TYPE_ACCELERATOR)},
                                                   {NAMED(CL_DEVICE_TYPE_DEFAULT)}});
}

void report_limits(const Report& report, cl_device_id device) {
  report.number(NAMED(CL_DEVICE_MAX_COMPUTE_UNITS));
  report.number(NAMED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
  report.line(
      "CL_DEVICE_MAX_WORK_ITEM_SIZES",
      clkit::join(query_array<size_t>(clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES), " / "));
  report.number<size_t>(NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  report.number(NAMED(CL_DEVICE_MAX_CLOCK_FREQUENCY), " MHz");
  report.number(NAMED(CL_DEVICE_ADDRESS_BITS));
  report.number<cl_ulong>(NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE), " MByte", 20);
  report.number<cl_ulong>(NAMED(CL_DEVICE_GLOBAL_MEM_SIZE), " MByte", 20);
  report.choice(NAMED(CL_DEVICE_ERROR_CORRECTION_SUPPORT));
  report.choice(NAMED(CL_DEVICE_LOCAL_MEM_TYPE), "local", "global");
  report.number<cl_ulong>(NAMED(CL_DEVICE_LOCAL_MEM_SIZE), " KByte", 10);
  report.number<cl_ulong>(NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), " KByte", 10);
  report.line_for_each_bit(
      NAMED(CL_DEVICE_QUEUE_PROPERTIES),
      {{NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)}, {NAMED(CL_QUEUE_PROFILING_ENABLE)}});
  report.number(NAMED(CL_DEVICE_IMAGE_SUPPORT));
  report.number(NAMED(CL_DEVICE_MAX_READ_IMAGE_ARGS));
  report.number(NAMED(CL_DEVICE_MAX_WRITE_IMAGE_ARGS));
  const std::vector<std::string> features =
      report.set_bits(CL_DEVICE_SINGLE_FP_CONFIG, {{"denorms", CL_FP_DENORM},
                                                   {"INF-quietNaNs", CL_FP_INF_NAN},
                                                   {"round-to-nearest", CL_FP_ROUND_TO_NEAREST},
                                                   {"round-to-zero", CL_FP_ROUND_TO_ZERO},
                                                   {"round-to-inf", CL_FP_ROUND_TO_INF},
                                                   {"fma", CL_FP_FMA}});
  report.line("CL_DEVICE_SINGLE_FP_CONFIG", clkit::join(features, " "));
  report.number<size_t>(NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH));
  report.number<size_t>(NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT));
  report.number<size_t>(NAMED(CL_DEVICE_IMAGE3D_MAX_WIDTH));
  report.number<size_t>(NAMED(CL_DEVICE_IMAGE3D_MAX_HEIGHT));
  report.number<size_t>(NAMED(CL_DEVICE_IMAGE3D_MAX_DEPTH));
}

void report_nvidia(const Report& report, cl_device_id device, int major, int minor) {
  const int multiprocessors = device_value<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  const int cores = ConvertSMVer2Cores(major, minor);
  report.line("CL_DEVICE_COMPUTE_CAPABILITY_NV", clkit::concat(major, ".", minor));
  report.line("NUMBER OF MULTIPROCESSORS", clkit::to_text(multiprocessors));
  if (cores > 0) report.line("NUMBER OF CUDA CORES", clkit::to_text(multiprocessors * cores));
  report.number(NAMED(CL_DEVICE_REGISTERS_PER_BLOCK_NV));
  report.number(NAMED(CL_DEVICE_WARP_SIZE_NV));
  report.choice(NAMED(CL_DEVICE_GPU_OVERLAP_NV), "CL_TRUE", "CL_FALSE");
  report.choice(NAMED(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV), "CL_TRUE", "CL_FALSE");
  report.choice(NAMED(CL_DEVICE_INTEGRATED_MEMORY_NV), "CL_TRUE", "CL_FALSE");
}

void report_vector_widths(const Report& report) {
  report.number(NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR));
  report.number(NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT));
  report.number(NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT));
  report.number(NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG));
  report.number(NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT));
  report.number(NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE));
}

}  // namespace

void oclPrintDevInfo(int log_mode, cl_device_id device) {
  const Report report(log_mode, device);
  report_identity(report, device);
  report_limits(report, device);
  const std::vector<std::string> extensions = clkit::split(device_text(device, CL_DEVICE_EXTENSIONS), " ");
  report.line("CL_DEVICE_EXTENSIONS", clkit::join(extensions, "\n\t\t\t\t\t"));
  const int capability = oclGetDevCap(device);
  if (capability >= 0) report_nvidia(report, device, capability / 10, capability % 10);
  report_vector_widths(report);
  shrLogEx(log_mode, 0, "\n");
}
