#include <clkit/algo/arrays.hpp>

#include <clkit/base/text.hpp>

namespace clkit::detail {

void require_shape(const char* name, const RawBuffer& buffer, const Shape& shape) {
  const size_t needed = element_count(shape);
  if (buffer.size() == needed) return;
  throw Error(concat(name, " has ", buffer.size(), " elements, but must have ", needed,
                     shape.size() > 1 ? concat(" (", describe(shape), ")") : "",
                     buffer.size() > needed ? ". Pass a slice() to use a part of it." : ""),
              CL_INVALID_VALUE);
}

void require_apart(const char* names, const RawBuffer& input, const RawBuffer& output) {
  if (!input.overlaps(output)) return;
  throw Error(concat(names, " overlap, so input would be overwritten before it is read. ",
                     "Give the result its own buffer."),
              CL_MEM_COPY_OVERLAP);
}

}  // namespace clkit::detail
