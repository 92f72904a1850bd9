// What the host makes sure of, in its own way and in double precision.
#pragma once

#include "simplifier.hpp"
#include "topology.hpp"

#include <clkit/sample/comparison.hpp>

/// Every number in the result refers to something. The other checks rely on it.
clkit::Verdict check_indices(const clkit::Mesh& input, const Simplified& result);
/// Within 2% of the target, unless that is too few for a surface with this many pieces, holes and handles.
clkit::Verdict check_count(size_t count, size_t target, const Topology& topology);
/// No piece, hole or handle has come or gone, and no edge has begun to branch. So what was closed still is.
clkit::Verdict check_topology(const Topology& before, const Topology& after);
/// Each triangle faces less than 90 degrees from where it did in the input.
clkit::Verdict check_facing(const clkit::Mesh& input, const Simplified& result);
