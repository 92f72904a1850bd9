// Reading and writing at indices, along one axis of an array. The indices are integers, and may be an
// Expression.
//
// An index that is negative, or past the end of the axis, is passed over. The calls without `strays` then
// throw an InputError that names the first such index, and so they wait. Those with it do not wait: they set
// its one element to 1 if there was such an index, and else to 0.
#pragma once

#include <clkit/array/expression.hpp>
#include <clkit/runtime/queue.hpp>

namespace clkit {

/// out[:, j] = in[:, indices[j]], as NumPy's take: `out` has the shape of `in`, with that of the indices for
/// the axis.
void gather(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
            const Axes& axis = Axes{0});
Event gather(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
             const Axes& axis, const Buffer<uint32_t>& strays);

/// out[:, indices[j]] = in[:, j]. `in` may be broadcast. An element that several indices name gets one of
/// their values.
void scatter(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
             const Axes& axis = Axes{0});
Event scatter(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
              const Axes& axis, const Buffer<uint32_t>& strays);

/// The same with +=, for 32- and 64-bit numbers. On a GPU, the last bits of a sum of floats vary from run to
/// run.
void scatter_add(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
                 const Axes& axis = Axes{0});
Event scatter_add(const Queue& queue, const RawView& in, const Expression& indices, const RawView& out,
                  const Axes& axis, const Buffer<uint32_t>& strays);

}  // namespace clkit
