// Balls of diameter 1 and mass 1 in a tank, with a time step of 1. The grid's cells are unit cubes,
// numbered along x, then y, then z. So a ball touches only those in the 27 cells around its own, and once
// the balls are sorted by cell, those are nine unbroken runs.

typedef struct {
  int4 cells;  // the tank's size
  float stiffness, damping, gravity;
} Tank;

CLKIT_INLINE int4 cell_of(Tank tank, float4 position) {
  return clamp(convert_int4(position), (int4)0, tank.cells - 1);
}

CLKIT_INLINE uint cell_number(Tank tank, int x, int y, int z) {
  return (z * tank.cells.y + y) * tank.cells.x + x;
}

// Makes the sort's keys and values, and counts the balls in each cell.
kernel void find_cells(global const float4* positions, Tank tank, global uint* keys, global uint* order,
                       global uint* counts, uint n) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  const int4 cell = cell_of(tank, positions[i]);
  const uint number = cell_number(tank, cell.x, cell.y, cell.z);
  keys[i] = number;
  order[i] = i;
  atomic_inc(&counts[number]);
}

// A spring and a damper, which both grow from 0 with the overlap (Hunt and Crossley, 1975).
CLKIT_INLINE float3 contact_force(Tank tank, float overlap, float3 away, float3 relative_velocity) {
  return overlap * (tank.stiffness * away + tank.damping * relative_velocity);
}

// Adds up each ball's forces, and moves it. A position's w is the ball's number, and goes with it.
kernel void collide(global const float4* restrict positions, global const float4* restrict velocities,
                    global const uint* restrict starts, Tank tank, global float4* restrict next_positions,
                    global float4* restrict next_velocities, uint n) {
  const uint i = get_global_id(0);
  if (i >= n) return;
  const float4 ball = positions[i];
  const float3 velocity = velocities[i].xyz;
  const int4 cell = cell_of(tank, ball), low = max(cell - 1, (int4)0), high = min(cell + 1, tank.cells - 1);

  const float3 far_walls = convert_float3(tank.cells.xyz);
  const float3 into_walls = fmax(0.5f - ball.xyz, 0.0f) - fmax(ball.xyz + 0.5f - far_walls, 0.0f);
  float3 force = tank.stiffness * into_walls - tank.damping * fabs(into_walls) * velocity;
  force.y -= tank.gravity;

  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      const uint end = starts[cell_number(tank, high.x, y, z) + 1];
      for (uint j = starts[cell_number(tank, low.x, y, z)]; j < end; ++j) {
        const float3 offset = ball.xyz - positions[j].xyz;
        const float squared = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
        if (squared >= 1 || squared == 0) continue;
        const float inverse = rsqrt(squared);
        force += contact_force(tank, 1 - squared * inverse, offset * inverse, velocities[j].xyz - velocity);
      }
    }
  }
  next_velocities[i] = (float4)(velocity + force, 0);
  next_positions[i] = (float4)(ball.xyz + (velocity + force), ball.w);
}
