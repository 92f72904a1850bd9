// Parameters whose types only the compiler can tell.
// Example defines: WIDE=1

#pragma clang diagnostic ignored "-Wunused-parameter"

#ifdef WIDE
typedef long real;
#else
typedef float base;
typedef base real;
#endif
typedef uint image_size_t;
typedef CLKIT_JOIN(float, 4) vector;

struct Body {
  float mass;
  float3 at;
};

kernel void scale(global real* values, real factor, image_size_t index) { values[index] *= factor; }

kernel void weigh(global struct Body* bodies, struct Body body, global vector* vectors,
                  global float3* places) {}

#ifdef __IMAGE_SUPPORT__
typedef image2d_t picture;
typedef sampler_t reader;
kernel void peek(picture image, reader sampler) {}
#endif
