// One round of edge collapses, with a work-item for each vertex: propose, claim, decide, collapse.
// Example defines: NO_LEVEL=255

#include "legal.h"
#include "quadric.h"

#include <clkit/cl/cpu.h>

#define LENGTH_COST 1e-7f  // where the surface is flat, short edges go first
#define MOST_TRIANGLES 48  // around an edge. The hub of a larger fan waits for its rim to shrink
#define LEVELS_PER_OCTAVE 3

// The state of a vertex's proposal. simplifier.cpp starts them all at STALE.
enum { STALE, REFUSED, SECOND_BEST, BEST };

// An edge's cost, and below it the partner, so that the least of these is the cheapest.
typedef ulong Proposal;
#define NO_PROPOSAL ULONG_MAX
CLKIT_INLINE uint partner_in(Proposal proposal) { return proposal; }

// A CPU takes the vertices in order, but touches too few to foresee that. Most files list their two triangles
// for each vertex in about the same order.
CLKIT_INLINE void fetch_ahead(Surface surface, global const Quadric* quadrics, uint vertex) {
  const size_t later = vertex + 1024;
  clkit_prefetch(surface.vertices + later);
  clkit_prefetch(surface.triangles + 2 * later);
  if (quadrics) clkit_prefetch(quadrics + later);
}

// The planes of both ends, measured from `origin`.
CLKIT_INLINE Quadric joint_quadric(Surface surface, global const Quadric* quadrics, uint a, uint b,
                                   float3 origin) {
  return add(moved(quadrics[a], origin - position_of(surface, a)),
             moved(quadrics[b], origin - position_of(surface, b)));
}

// The cost is the mean squared distance to the planes from the best point on the edge, times the width of
// their patch: by its area, small details would vanish first.
CLKIT_INLINE float price(Surface surface, global const Quadric* quadrics, uint a, uint b) {
  const Quadric of_a = quadrics[a], of_b = quadrics[b];
  const float3 edge = position_of(surface, b) - position_of(surface, a);
  const float least = least_error_between(of_a, of_b, edge), weight = total_weight(add(of_a, of_b));
  return (max(least, 0.0f) / weight + LENGTH_COST * dot(edge, edge)) * sqrt(weight);
}

// The merged vertex may leave the edge. The ends are tried too, so that a sharp corner stays exact.
CLKIT_INLINE float3 best_place(Surface surface, global const Quadric* quadrics, uint a, uint b) {
  const float3 from = position_of(surface, a), to = position_of(surface, b), middle = 0.5f * (from + to);
  const Quadric quadric = joint_quadric(surface, quadrics, a, b, middle);
  const float3 best = middle + best_offset(quadric);
  const float at_from = error_at(quadric, from - middle), at_to = error_at(quadric, to - middle);
  return error_at(quadric, best - middle) <= min(at_from, at_to) ? best : at_from <= at_to ? from : to;
}

// A cost on a logarithmic scale of one byte. The model is about 1 long, so no cost is much above 1.
CLKIT_INLINE uchar level_of(float cost) {
  return clamp(NO_LEVEL - 1 + LEVELS_PER_OCTAVE * native_log2(cost + FLT_MIN), 0.0f, NO_LEVEL - 1.0f);
}

// Lists a vertex's neighbours, and drops its dead corners on the way. Pricing them afterwards lets a CPU wait
// for several at once.
CLKIT_INLINE uint list_partners(Surface surface, uint vertex, uint* partners) {
  uint count = 0;
  for (global uint* link = &surface.vertices[vertex].first_corner; *link != NONE;) {
    if (!triangle_of(surface, *link)->alive) {
      *link = *link_after(surface, *link);
      continue;
    }
    if (count < MOST_TRIANGLES) partners[count++] = others(surface, *link).x;
    link = link_after(surface, *link);
  }
  return count;
}

// A vertex that a collapse has disturbed picks its cheapest edge; one that was refused, the next cheapest.
kernel void propose(global Vertex* vertices, global Triangle* triangles, uint count, uint round,
                    global const Quadric* quadrics, global uchar* states, global uchar* disturbed,
                    global Proposal* proposals, global uchar* levels, global uint* claims) {
  const Surface surface = {vertices, triangles};
  const uint vertex = get_global_id(0);
  if (vertex >= count) return;
  fetch_ahead(surface, quadrics, vertex);
  claims[vertex] = NONE;
  const uchar state = disturbed[vertex] && states[vertex] != BEST ? STALE : states[vertex];
  if (state >= SECOND_BEST && !disturbed[vertex]) return;
  disturbed[vertex] = false;

  // If neither end of the cheapest edge has moved, it stays. A vertex that has moved looks after its own
  // edges.
  const Proposal old = state == STALE ? NO_PROPOSAL : proposals[vertex],
                 least = state == REFUSED ? old + 1 : 0;
  if (state == BEST && old != NO_PROPOSAL && vertices[vertex].changed_for != round &&
      vertices[partner_in(old)].changed_for != round)
    return;
  Proposal best = NO_PROPOSAL;
  uint partners[MOST_TRIANGLES];
  const uint edges = list_partners(surface, vertex, partners);
  for (uint i = 0; i < edges; ++i) {
    if (vertices[vertex].valence + vertices[partners[i]].valence > MOST_TRIANGLES) continue;
    const Proposal edge = upsample(as_uint(price(surface, quadrics, vertex, partners[i])), partners[i]);
    best = min(best, edge >= least ? edge : NO_PROPOSAL);
  }
  proposals[vertex] = best;
  levels[vertex] = best == NO_PROPOSAL ? NO_LEVEL : level_of(as_float((uint)(best >> 32)));
  states[vertex] = state == REFUSED ? SECOND_BEST : BEST;
}

// Lots, not costs, decide between neighbours: along a smooth slope of costs only one would win.
CLKIT_INLINE uint lot_of(uint vertex, uint round) { return scramble(vertex + round * 0x9e3779b9u); }

// Each cheap proposal marks both ends of its edge. The lowest lot stays.
kernel void claim(uint count, global const Proposal* proposals, global const uchar* levels,
                  uint highest_level, uint round, global uint* claims) {
  const uint vertex = get_global_id(0);
  if (vertex >= count || levels[vertex] > highest_level) return;
  atomic_min(claims + vertex, lot_of(vertex, round));
  atomic_min(claims + partner_in(proposals[vertex]), lot_of(vertex, round));
}

CLKIT_INLINE bool is_outbid(Surface surface, global const uint* claims, uint vertex, uint lot) {
  FOR_EACH_CORNER(corner, surface, vertex) {
    const uint2 base = others(surface, corner);
    if (min(claims[base.x], claims[base.y]) < lot) return true;
  }
  return false;
}

// A proposal wins if no lower lot touches a triangle around its edge. So winners share no triangle,
// and what each checks here still holds after all the others have collapsed.
kernel void decide(global Vertex* vertices, global Triangle* triangles, uint count,
                   global const Proposal* proposals, global const uchar* levels, uint highest_level,
                   uint round, global const uint* claims, float least_cosine, global uchar* states,
                   global const Quadric* quadrics, global float3* targets, global uint* removals) {
  const Surface surface = {vertices, triangles};
  const uint a = get_global_id(0), lot = lot_of(a, round);
  if (a >= count) return;
  fetch_ahead(surface, 0, a);
  removals[a] = 0;
  if (levels[a] > highest_level || claims[a] < lot) return;
  const uint b = partner_in(proposals[a]);
  if (claims[b] < lot || is_outbid(surface, claims, a, lot) || is_outbid(surface, claims, b, lot)) return;

  const float3 target = targets[a] = best_place(surface, quadrics, a, b);
  if (can_move(surface, a, b, target, least_cosine) && can_move(surface, b, a, target, least_cosine))
    removals[a] = triangles_removed(surface, a, b);
  states[a] = REFUSED;  // unless it collapses
}

// `removed` is the running total of `removals`, with which the last round stops at the count that was asked
// for.
kernel void collapse(global Vertex* vertices, global Triangle* triangles, uint count,
                     global const Proposal* proposals, global const uint* removed, uint surplus, uint round,
                     global const float3* targets, global Quadric* quadrics, global uchar* states,
                     global uchar* disturbed) {
  const Surface surface = {vertices, triangles};
  const uint a = get_global_id(0);
  if (a >= count) return;
  fetch_ahead(surface, quadrics, a);
  const uint before = a == 0 ? 0 : removed[a - 1], own = removed[a] - before;
  if (own == 0 || before >= surplus) return;
  const uint b = partner_in(proposals[a]);

  quadrics[a] = joint_quadric(surface, quadrics, a, b, targets[a]);
  vertices[a].position = targets[a];
  vertices[a].on_border |= vertices[b].on_border;
  vertices[a].valence += vertices[b].valence - 2 * own;
  vertices[b].valence = 0;
  vertices[a].changed_for = vertices[b].changed_for = round + 1;

  global uint* tail = &vertices[b].first_corner;
  FOR_EACH_CORNER(corner, surface, b) {
    const uint2 base = others(surface, corner);
    if (holds(base, a)) {
      triangle_of(surface, corner)->alive = false;
      const uint tip = base.x == a ? base.y : base.x;
      atomic_dec(&vertices[tip].valence);
      states[tip] = STALE;  // so that it drops the dead corner
    }
    triangle_of(surface, corner)->vertex[corner % 4] = a;
    tail = link_after(surface, corner);
  }
  *tail = vertices[a].first_corner;
  vertices[a].first_corner = vertices[b].first_corner;
  vertices[b].first_corner = NONE;

  disturbed[a] = disturbed[b] = true;
  FOR_EACH_CORNER(corner, surface, a) {
    const uint2 base = others(surface, corner);
    disturbed[base.x] = disturbed[base.y] = true;
  }
}
