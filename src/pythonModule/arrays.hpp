// Between Python's arrays and clkit's buffers.
#pragma once

#include <clkit/clkit.hpp>

#include <pybind11/numpy.h>

namespace py = pybind11;

/// For NumPy arrays. A PyOpenCL array brings its own.
inline const clkit::Queue& own_queue() {
  static const clkit::Queue& queue = *new clkit::Queue(clkit::Device::best());
  return queue;
}

/// The OpenCL handle inside one of PyOpenCL's objects.
template <class Handle>
Handle handle_of(const py::handle& object) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): PyOpenCL gives it as a number
  return object.is_none() ? nullptr : reinterpret_cast<Handle>(object.attr("int_ptr").cast<intptr_t>());
}

template <class T>
clkit::Buffer<T> buffer_of(const clkit::Device& device, const py::object& array) {
  if (!py::dtype::of<T>().equal(py::object(array.attr("dtype"))) ||
      !array.attr("flags").attr("c_contiguous").cast<bool>())
    throw py::type_error(py::str("a PyOpenCL array must be {} and C-contiguous").format(py::dtype::of<T>()));
  const auto bytes = clkit::Buffer<uint8_t>::adopt(device, handle_of<cl_mem>(array.attr("base_data")));
  return clkit::Buffer<T>(
      bytes.slice(array.attr("offset").cast<size_t>(), array.attr("nbytes").cast<size_t>()));
}

/// In the array's own queue, with no copy and no waiting.
template <class T, class Work>
py::object compute_on_pyopencl(const py::object& x, Work work) {
  if (x.attr("queue").is_none()) throw py::value_error("the PyOpenCL array has no queue: use with_queue()");
  const clkit::Queue queue = clkit::Queue::adopt(handle_of<cl_command_queue>(x.attr("queue")));
  py::object result = py::module_::import("pyopencl.array").attr("empty_like")(x);
  const clkit::Buffer<T> in = buffer_of<T>(queue.device(), x), out = buffer_of<T>(queue.device(), result);
  std::vector<clkit::Event> pending;
  for (const py::handle event : x.attr("events"))
    pending.push_back(clkit::Event::adopt(queue.device(), handle_of<cl_event>(event)));

  clkit::Event done;
  {
    const py::gil_scoped_release unlocked;  // the first call compiles
    work(queue.after(pending), in, out);
    done = queue.marker();
    queue.flush();  // another queue may come to wait for it
  }
  const py::object event_type = py::module_::import("pyopencl").attr("Event");
  result.attr("add_event")(event_type.attr("from_int_ptr")(reinterpret_cast<intptr_t>(done.get())));
  return result;
}

/// Anything that NumPy can convert is copied to the device, and the result back.
template <class T, class Work>
py::object compute_on_numpy(const py::object& x, Work work) {
  const py::array_t<T, py::array::c_style | py::array::forcecast> array(x);
  py::array_t<T> result(std::vector<py::ssize_t>(array.shape(), array.shape() + array.ndim()));
  const clkit::Span<const T> from(array.data(), array.size());
  const clkit::Span<T> to(result.mutable_data(), result.size());
  {
    const py::gil_scoped_release unlocked;  // other Python threads run while this one waits
    const clkit::Queue& queue = own_queue();
    const clkit::Buffer<T> out(queue.device(), to.size());
    work(queue, queue.upload(from), out);
    queue.read(out, to);
  }
  return std::move(result);
}

/// Calls work(queue, in, out) without the GIL, and returns `out` as a new array of x's kind and shape.
template <class T, class Work>
py::object compute(const py::object& x, Work work) {
  return py::hasattr(x, "base_data") ? compute_on_pyopencl<T>(x, work) : compute_on_numpy<T>(x, work);
}
