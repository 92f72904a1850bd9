// Moves bodies of two kinds, each for its own number of steps. Either kind costs two multiply-adds a
// step, so the work does not depend on the order of the bodies. The time does.
//
// Example defines: TIME_STEP=0.01f

kernel void move(global const uchar* on_spring, global const uint* steps, global float* positions, uint n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;

  float position = (1 + i % 64) / 64.0f, speed = 1;
  if (on_spring[i]) {
#pragma unroll 16
    for (uint left = steps[i]; left > 0; --left) {
      position += TIME_STEP * speed;
      speed -= TIME_STEP * position;
    }
  } else {  // coasting against drag
#pragma unroll 16
    for (uint left = steps[i]; left > 0; --left) {
      position += TIME_STEP * speed;
      speed -= TIME_STEP * speed;
    }
  }
  positions[i] = position;
}
