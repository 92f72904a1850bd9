// The weighted sum of squared distances to a set of planes (Garland and Heckbert, 1997):
//
//     error(d) = d' A d + 2 b' d + c
//
// Here d is measured from the vertex that owns the quadric. From the model's origin, the three terms
// would be large and cancel, and a float would hold nothing of the small errors that matter.
#pragma once

typedef struct {
  float4 diagonal;  // A's xx, yy, zz; then c
  float4 mixed;     // A's yz, zx, xy
  float4 linear;    // b
} Quadric;

// Keeps the best point near the edge in the directions along which the surface is flat.
#define DAMPING 1e-3f

// A plane through the owner.
CLKIT_INLINE Quadric plane(float3 unit_normal, float weight) {
  const Quadric q = {(float4)(weight * unit_normal * unit_normal, 0),
                     (float4)(weight * unit_normal.yzx * unit_normal.zxy, 0), (float4)0};
  return q;
}

CLKIT_INLINE Quadric add(Quadric a, Quadric b) {
  const Quadric q = {a.diagonal + b.diagonal, a.mixed + b.mixed, a.linear + b.linear};
  return q;
}

// The normals have length 1, so A's trace is the sum of the weights.
CLKIT_INLINE float total_weight(Quadric q) { return q.diagonal.x + q.diagonal.y + q.diagonal.z + FLT_MIN; }

CLKIT_INLINE float3 symmetric_product(float3 diagonal, float3 mixed, float3 d) {
  return diagonal * d + mixed.zxy * d.yzx + mixed.yzx * d.zxy;
}

CLKIT_INLINE float error_at(Quadric q, float3 d) {
  return dot(d, symmetric_product(q.diagonal.xyz, q.mixed.xyz, d) + 2 * q.linear.xyz) + q.diagonal.w;
}

// The same planes, for an owner that has moved by d.
CLKIT_INLINE Quadric moved(Quadric q, float3 d) {
  q.diagonal.w = error_at(q, d);
  q.linear.xyz += symmetric_product(q.diagonal.xyz, q.mixed.xyz, d);
  return q;
}

// The least sum of both errors on the way from one owner to the other, along which it is a parabola.
CLKIT_INLINE float least_error_between(Quadric from, Quadric to, float3 way) {
  const float3 of_to = symmetric_product(to.diagonal.xyz, to.mixed.xyz, way);
  const float bend = dot(way, symmetric_product(from.diagonal.xyz, from.mixed.xyz, way) + of_to);
  const float fall = dot(way, of_to - from.linear.xyz - to.linear.xyz);
  const float at_start = from.diagonal.w + to.diagonal.w + dot(way, of_to - 2 * to.linear.xyz);
  const float share = clamp(fall / (fabs(bend) + FLT_MIN), 0.0f, 1.0f);
  return at_start + share * (share * bend - 2 * fall);
}

// Solves (A + damping) d = -b by A's cofactors.
CLKIT_INLINE float3 best_offset(Quadric q) {
  const float scale = 1 / total_weight(q);
  const float3 diagonal = scale * q.diagonal.xyz + DAMPING, mixed = scale * q.mixed.xyz;
  const float3 co_diagonal = diagonal.yzx * diagonal.zxy - mixed * mixed;
  const float3 co_mixed = mixed.yzx * mixed.zxy - diagonal * mixed;
  const float determinant =
      symmetric_product(diagonal, mixed, (float3)(co_diagonal.x, co_mixed.z, co_mixed.y)).x;
  return symmetric_product(co_diagonal, co_mixed, -scale * q.linear.xyz) / determinant;
}
