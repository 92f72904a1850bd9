#include <clkit/algo/reduce/pieces.hpp>

namespace clkit::detail {

Pieces::Pieces(const TunedProgram& program, size_t elements, size_t element_bytes) {
  const size_t group = program["GROUP"], each = program["BYTES"] / element_bytes;
  if (each == 0 || program["BYTES"] % 16 != 0) {
    throw Error(concat("the tuning row for ", program.file(), " needs BYTES to be a multiple of 16"));
  }
  const size_t items = std::max<size_t>(1, divide_up(elements, each)), groups = divide_up(items, group);
  count = ends_with(program.file(), "_mali.cl") ? items : groups;
  range = Range{groups * group}.groups(group);
}

ElementType unsigned_type(size_t bytes) {
  return bytes == 8 ? element_type<uint64_t> : element_type<uint32_t>;
}

bool looks_back(const TunedProgram& program) { return ends_with(program.file(), "_nvidia.cl"); }

Buffer<uint64_t> lookback_states(const Queue& queue, Workspace& workspace, size_t tiles) {
  Buffer<uint64_t> states = workspace.take<uint64_t>(4 * (tiles + 1));
  queue.fill(states.as<uint32_t>(), 0);
  return states;
}

void require_type(const Queue& queue, const char* algorithm, ElementType type) {
  if (type.scalar == Scalar::float64) queue.device().require_fp64(concat(algorithm, " of doubles"));
}

void require_size(const char* algorithm, const char* name, const RawBuffer& buffer, size_t size) {
  if (buffer.size() == size) return;
  throw Error(concat(algorithm, ": ", name, " has ", buffer.size(), " elements, but needs ", size,
                     buffer.size() > size ? ". Pass a slice() of it." : ""),
              CL_INVALID_VALUE);
}

void require_apart(const char* algorithm, const char* names, const RawBuffer& a, const RawBuffer& b) {
  if (!a.overlaps(b)) return;
  throw Error(concat(algorithm, ": ", names, " overlap. Give each its own memory."), CL_MEM_COPY_OVERLAP);
}

}  // namespace clkit::detail
