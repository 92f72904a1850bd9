// map with several outputs, which are among the ARRAYS. OUTPUTS(X) lists them as X(k, bits), where `bits`
// is made of the output's name. The compiler drops the load of one that the text only writes.
// Interface: 1
// Example defines: CLKIT_LANES=4 GROUP=256 RUN=1 ARRAYS(X)=X(0,y,float,uint,as_float) ARRAY_COUNT=1 POSITIONS=0 NUMBERS(X)= INDEX_NAME=i FORMULA=y+=i RESULT=uint COMPONENTS=0 OUTPUTS(X)=X(0,as_uint(y))

#define ARRAY_SPACE global
#include <clkit/array/formula.h>

CLKIT_INLINE void assign_lane(ARRAYS(ARRAY_VALUE) NUMBERS(NUMBER_VALUE) ulong INDEX_NAME,
                              Operands* clkit_operands, uint clkit_lane) {
  (void)INDEX_NAME;
  { FORMULA; }
#define KEEP(k, bits) clkit_operands->array##k.lane[clkit_lane] = bits;
  OUTPUTS(KEEP)
}

CLKIT_INLINE void assign_vector(const Inputs* inputs, Place place, Place step, Access access) {
  Operands held, *operands = &held;
  load_operands(operands, ~0u, inputs, place, step, access);
  CLKIT_FOR_LANES(lane) {
    assign_lane(ARRAYS(LANE) NUMBERS(NUMBER) place.of[INDEX] + lane * step.of[INDEX], operands, lane);
  }
#define STORE_VECTOR(k, bits) clkit_scatter(held.array##k.all, ADDRESS(k), STEP(k));
  OUTPUTS(STORE_VECTOR)
}

CLKIT_INLINE void assign_element(const Inputs* inputs, Place place) {
  Operands held;
  assign_lane(ARRAYS(ELEMENT) NUMBERS(NUMBER) place.of[INDEX], &held, 0);
#define STORE_ELEMENT(k, bits) *ADDRESS(k) = held.array##k.lane[0];
  OUTPUTS(STORE_ELEMENT)
}

kernel CLKIT_GROUP(GROUP, 1) void assign_rows(INPUT_PARAMETERS Grid grid) {
  const Inputs inputs = INPUTS;
  const Place step = grid.column_step;
  FOR_JOBS(job, grid) {
    Place place = locate(&grid, job);
    uint count = columns_at(&grid, place);
    if (RUN == 1 || access_at(&inputs, place, step) != STRIDED) {
      for (; count >= CLKIT_LANES; count -= CLKIT_LANES, place = advanced(place, step, CLKIT_LANES))
        assign_vector(&inputs, place, step, RUN == 1 ? EACH_AS_IT_CAN : CONTIGUOUS);
    }
    for (; count > 0; --count, place = advanced(place, step, 1)) assign_element(&inputs, place);
  }
}
