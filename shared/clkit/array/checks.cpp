#include <clkit/array/checks.hpp>

#include <clkit/array/overlap.hpp>
#include <clkit/base/text.hpp>

#include <algorithm>

namespace clkit::detail {
namespace {

bool broadcasts(const Shape& from, const Shape& to, size_t batch_axes) {
  if (from.size() > to.size() || to.size() - from.size() > batch_axes) return false;
  for (size_t axis = to.size() - from.size(), own = 0; axis < to.size(); ++axis, ++own) {
    if (from[own] != to[axis] && (from[own] != 1 || axis >= batch_axes)) return false;
  }
  return true;
}

}  // namespace

void Checks::refuse(const std::string& cause, int code) const {
  throw Error(concat(algorithm_, ": ", cause), code);
}

RawView Checks::fit(const std::string& name, const RawView& view, const Shape& shape,
                    size_t batch_axes) const {
  if (view.layout.extent() > view.buffer.size()) {
    refuse(concat(name, " has the shape ", describe(view.shape()), " and reaches over ", view.layout.extent(),
                  " elements, but its buffer has ", view.buffer.size()));
  }
  if (view.shape() == shape) return view;
  if (broadcasts(view.shape(), shape, batch_axes)) return view.broadcast_to(shape);
  if (view.rank() != 1)
    refuse(concat(name, " has the shape ", describe(view.shape()), ", but needs ", describe(shape)));

  const size_t needed = element_count(shape);
  if (view.size() == needed) return view.reshaped(shape);
  refuse(concat(name, " has ", view.size(), " elements, but needs ", needed,
                shape.size() > 1 ? concat(" (", describe(shape), ")") : "",
                view.size() > needed ? ". Pass a slice() of it." : ""));
}

RawView Checks::reads(const std::string& name, const RawView& view, const Shape& shape, size_t batch_axes) {
  if (view.buffer.access() == CL_MEM_WRITE_ONLY)
    refuse(name + " is CL_MEM_WRITE_ONLY, so no kernel may read it", CL_INVALID_MEM_OBJECT);
  arrays_.reserve(4);
  return arrays_.emplace_back(name, fit(name, view, shape, batch_axes)).second;
}

RawView Checks::writes(const std::string& name, const RawView& view, const Shape& shape, InPlace in_place) {
  RawView output = fit(name, view, shape);
  if (output.buffer.access() == CL_MEM_READ_ONLY)
    refuse(name + " is CL_MEM_READ_ONLY, so no kernel may write it", CL_INVALID_MEM_OBJECT);
  if (overlaps_itself(output.layout))
    refuse(concat("with the strides ", join(output.layout.strides, ","), ", elements of ", name,
                  " share a place"));
  for (const auto& [other_name, other] : arrays_) {
    if ((in_place == InPlace::allowed && same_places(other, output)) || !overlap(other, output)) continue;
    refuse(concat(other_name, " and ", name, " overlap. Where ", name, " overlaps ", other_name,
                  " it would overwrite what is still needed: give it its own memory",
                  in_place == InPlace::allowed ? ", or the very same view." : "."),
           CL_MEM_COPY_OVERLAP);
  }
  return arrays_.emplace_back(name, std::move(output)).second;
}

Shape Checks::common_shape(const std::vector<std::pair<std::string, Shape>>& arrays) const try {
  Shape shape;
  for (const auto& array : arrays) shape = broadcast(shape, array.second);
  return shape;
} catch (const InputError& failure) {
  std::string shapes;
  for (const auto& [name, shape] : arrays) shapes += concat(name, " is ", describe(shape), ", ");
  throw InputError(concat(algorithm_, ": ", shapes, "but ", failure.what()), CL_INVALID_VALUE);
}

Shape Checks::batch_of(const std::string& name, const RawView& view, size_t own_axes) const {
  if (view.rank() < own_axes)
    refuse(
        concat(name, " has the shape ", describe(view.shape()), ", but needs at least ", own_axes, " axes"));
  return {view.shape().begin(), view.shape().end() - own_axes};
}

std::vector<size_t> Checks::axes_of(const Shape& shape, const Axes& axes) const {
  const int rank = shape.size();
  std::vector<size_t> numbers;
  for (const int axis : axes.numbers) {
    if (axis < -rank || axis >= rank)
      refuse(concat("an array of shape ", describe(shape), " has no axis ", axis));
    numbers.push_back(axis < 0 ? axis + rank : axis);
    if (std::count(numbers.begin(), numbers.end(), numbers.back()) > 1)
      refuse(concat("axis ", axis, " is named twice"));
  }
  return numbers;
}

size_t Checks::axis_of(const Shape& shape, const Axes& axes) const {
  if (axes.numbers.size() != 1) refuse(concat("it works along one axis, not ", axes.numbers.size()));
  return axes_of(shape, axes)[0];
}

void Checks::require_type(const std::string& name, const RawView& view,
                          const std::vector<ElementType>& types) const {
  if (std::count(types.begin(), types.end(), view.type()) > 0) return;
  std::vector<std::string> names(types.size());
  std::transform(types.begin(), types.end(), names.begin(), [](ElementType type) { return type.name(); });
  refuse(concat(name, " holds ", view.is_bfloat16 ? "bfloat16" : view.type().name(), ", but must hold ",
                join(names, " or ")));
}

void Checks::require_wide_number(const std::string& name, const RawView& view) const {
  require_type(name, view,
               {element_type<int32_t>, element_type<uint32_t>, element_type<int64_t>, element_type<uint64_t>,
                element_type<float>, element_type<double>});
}

void Checks::require_indices(const std::string& name, const RawView& view, size_t count) const {
  require_type(name, view, {element_type<uint32_t>, element_type<uint64_t>});
  if (view.type().size == 4 && count != static_cast<uint32_t>(count))
    refuse(concat("a uint32_t cannot number ", count, " elements. Let ", name, " hold uint64_t."));
}

void Checks::require_arithmetic(ElementType type) const {
  if (type.scalar == Scalar::float64) device_.require_fp64(concat(algorithm_, " of doubles"));
}

ElementType bits_of(size_t bytes) {
  switch (bytes) {
    case 1: return element_type<uint8_t>;
    case 2: return element_type<uint16_t>;
    case 4: return element_type<uint32_t>;
    case 8: return element_type<uint64_t>;
    default: return element_type<uint4>;
  }
}

}  // namespace clkit::detail
