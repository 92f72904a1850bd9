// What the host code of reduce, scan, select, histogram and sort has in common.
#pragma once

#include <clkit/base/shape.hpp>
#include <clkit/runtime/workspace.hpp>
#include <clkit/tuning/tuning.hpp>

namespace clkit::detail {

/// An array cut into pieces, each with one partial result. The row gives each work-item BYTES bytes.
/// A piece is a group's share, or, in the Mali shapes, whose work-items never meet, one work-item's.
struct Pieces {
  Pieces(const TunedProgram& program, size_t elements, size_t element_bytes);

  size_t count;  // at least 1
  Range range{0};
};

ElementType unsigned_type(size_t bytes);

/// Whether the row's kernel makes one pass, in which groups wait for those before them.
bool looks_back(const TunedProgram& program);
/// The cleared memory that <clkit/cl/lookback.h> needs.
Buffer<uint64_t> lookback_states(const Queue& queue, Workspace& workspace, size_t tiles);

/// These throw an Error that starts with the name of the algorithm.
void require_type(const Queue& queue, const char* algorithm, ElementType type);
void require_size(const char* algorithm, const char* name, const RawBuffer& buffer, size_t size);
void require_apart(const char* algorithm, const char* names, const RawBuffer& a, const RawBuffer& b);

}  // namespace clkit::detail
