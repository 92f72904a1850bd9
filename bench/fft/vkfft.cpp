#include "transform.hpp"

#define VKFFT_BACKEND 3  // OpenCL
#include <vkFFT.h>

namespace {

void require_success(VkFFTResult result, const char* call) {
  if (result != VKFFT_SUCCESS) throw clkit::Error(clkit::concat(call, " failed with status ", int{result}));
}

/// VkFFT keeps pointers to all of these.
class Plan {
 public:
  Plan(const Transform<float>& problem, const clkit::Queue& queue)
      : platform_(queue.device().query<cl_platform_id>(CL_DEVICE_PLATFORM)),
        device_(queue.device().get()),
        context_(queue.device().context()),
        queue_(queue.get()),
        in_(problem.device_in.get()),
        out_(problem.device_out.get()),
        bytes_(problem.device_in.bytes()) {
    VkFFTConfiguration configuration = {};
    configuration.FFTdim = problem.lengths.size();
    std::copy(problem.lengths.rbegin(), problem.lengths.rend(), configuration.size);
    configuration.numberBatches = problem.batch;
    configuration.makeForwardPlanOnly = 1;
    configuration.platform = &platform_;
    configuration.device = &device_;
    configuration.context = &context_;
    configuration.isInputFormatted = 1;
    configuration.inputBuffer = &in_;
    configuration.buffer = &out_;
    configuration.inputBufferSize = configuration.bufferSize = &bytes_;
    require_success(initializeVkFFT(&application_, configuration), "initializeVkFFT");
  }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() { deleteVkFFT(&application_); }

  void run() {
    VkFFTLaunchParams launch = {};
    launch.commandQueue = &queue_;
    require_success(VkFFTAppend(&application_, -1, &launch), "VkFFTAppend");
  }

 private:
  cl_platform_id platform_;
  cl_device_id device_;
  cl_context context_;
  cl_command_queue queue_;
  cl_mem in_, out_;
  uint64_t bytes_;
  VkFFTApplication application_ = {};
};

bench::Contender transform(const Transform<float>& problem, const clkit::Queue& queue) {
  if (problem.is_real) return {};
  const auto plan = std::make_shared<Plan>(problem, queue);
  return bench::on_queue(queue, problem, [plan] { plan->run(); });
}

const bench::Peers peer("VkFFT", bench::Runs::on_any, transform);

}  // namespace
