// What Python sees. Put your own kernels in the place of these two functions.

#include "arrays.hpp"

#include <clkit/algo/sort/sort.hpp>
#include <clkit/tuning/tuning.hpp>

namespace {

using Floats = clkit::Buffer<float>;

py::object scale(const py::object& x, float factor) {
  return compute<float>(x, [=](const clkit::Queue& queue, const Floats& in, const Floats& out) {
    const clkit::Kernel kernel = clkit::cached_program(queue.device(), "scale.cl").kernel("scale");
    queue.run(kernel, clkit::cover(in.size()), in, out, factor, in.size());
  });
}

py::object sort(const py::object& x) {
  return compute<float>(x, [](const clkit::Queue& queue, const Floats& in, const Floats& out) {
    queue.copy(in, out);
    clkit::sort(queue, out);
  });
}

}  // namespace

// make defines CLKIT_MODULE as the folder's name.
PYBIND11_MODULE(CLKIT_MODULE, module) {
  module.doc() = "OpenCL kernels on NumPy and PyOpenCL arrays.";
  auto& error = py::register_local_exception<clkit::Error>(module, "Error", PyExc_RuntimeError);
  py::register_local_exception<clkit::InputError>(module, "InputError", error);
  py::register_local_exception<clkit::Unsupported>(module, "Unsupported", error);

  module.def("scale", scale, py::arg("x"), py::arg("factor"), "x times a number.");
  module.def("sort", sort, py::arg("x"), "All of x's values in rising order, in an array of its shape.");
  module.def(
      "device", [] { return describe(own_queue().device()); }, py::call_guard<py::gil_scoped_release>(),
      "The device for NumPy arrays. CLKIT_DEVICE chooses another.");
}
