// The position of the least 32-bit key in each of many lines, none shorter than a vector. A CPU compares
// twice as many of these at once as of keys that are joined to their positions.
// Interface: 1
// Example defines: CLKIT_CPU=1 CLKIT_LANES=8 GROUP=1

#include <clkit/array/ordinal.h>  // which the formula calls

#include <clkit/array/formula.h>

#define AS_UINTS CLKIT_JOIN(as_, CLKIT_WIDEN(uint))

CLKIT_INLINE uintn least_in_every_lane(uintn values) {
  CLKIT_UNROLL for (uint distance = CLKIT_LANES / 2; distance > 0; distance /= 2) {
    const CLKIT_LANES_OF(uint) own = {values};
    CLKIT_LANES_OF(uint) others;
    CLKIT_FOR_LANES(i) others.lane[i] = own.lane[i ^ distance];
    values = others.all < values ? others.all : values;
  }
  return values;
}

CLKIT_INLINE uint find_in_line(const Inputs* inputs, Place line, Place step, uint length, Access access) {
  uintn least = AS_UINTS(results_at(inputs, line, step, access)), starts = 0;
  for (uint next = CLKIT_LANES; next < length; next += CLKIT_LANES) {
    const uint start = min(next, length - CLKIT_LANES);  // the last vector may overlap the one before
    const uintn keys = AS_UINTS(results_at(inputs, advanced(line, step, start), step, access));
    starts = keys < least ? (uintn)start : starts;
    least = keys < least ? keys : least;
  }
  return least_in_every_lane(least == least_in_every_lane(least) ? starts + clkit_lane_numbers()
                                                                 : (uintn)UINT_MAX)
      .s0;
}

/// A job is a run of `width` lines.
kernel CLKIT_GROUP(1, 1) void find_in_lines(INPUT_PARAMETERS Grid grid, global uint* out, uint index_bytes,
                                            uint width) {
  const Inputs inputs = INPUTS;
  FOR_JOBS(job, grid) {
    Place line = locate(&grid, job);
    const Place step = grid.column_step;
    const bool is_contiguous = access_at(&inputs, line, step) != STRIDED;
    for (uint left = min(grid.rows - line.of[ROW], (ulong)width); left > 0;
         --left, line = advanced(line, grid.row_step, 1)) {
      const uint found = is_contiguous ? find_in_line(&inputs, line, step, grid.span, CONTIGUOUS)
                                       : find_in_line(&inputs, line, step, grid.span, STRIDED);
      if (index_bytes == 4) out[line.of[OUTPUT]] = found;
      if (index_bytes == 8) ((global ulong*)out)[line.of[OUTPUT]] = found;
    }
  }
}
