// A product for CPUs, after Goto and van de Geijn (2008). There is one work-item for each core. It
// takes a block of c, and for each slab of BLOCK_K steps of k it keeps
//
//   BLOCK_BYTES of b          packed in the second-level cache,
//   ROWS x BLOCK_K of a       copied into the first-level cache,
//   ROWS x VECTORS of sums    in vector registers.
//
// With IS_HALF or IS_BFLOAT16, a and b become floats as they are packed.
//
// Interface: 3
// Example defines: T=float CLKIT_LANES=16 TRANSPOSE_A=0 TRANSPOSE_B=0 ROWS=8 VECTORS=3 BLOCK_K=256
// Example defines: T=float IS_HALF=1 CLKIT_LANES=8 TRANSPOSE_A=1 TRANSPOSE_B=1 ROWS=6 VECTORS=2 BLOCK_K=256

#include <clkit/algo/gemm/operands.h>
#include <clkit/cl/bfloat16.h>
#include <clkit/cl/half.h>
#include <clkit/cl/lanes.h>

#define COLUMNS (VECTORS * CLKIT_LANES)
#define LINE (CLKIT_CACHE_LINE / (uint)sizeof(T))
#define INPUT_LINE (CLKIT_CACHE_LINE / (uint)sizeof(Input))
#define A_PITCH (BLOCK_K + LINE)  // not a power of two, so that the rows fall in different cache sets
#define COPY_INDEX(i, depth) (TRANSPOSE_A ? (depth)*ROWS + (i) : (i)*A_PITCH + (depth))  // as a itself lies

typedef CLKIT_WIDEN(T) Vector;

#if IS_HALF
typedef ushort Input;
#define WIDENED(input) clkit_from_half(input)
#define LOAD_WIDENED(address) CLKIT_WIDEN(vload_half)(0, (global const half*)(address))
#elif IS_BFLOAT16
typedef ushort Input;
#define WIDENED(input) clkit_from_bfloat16(input)
#define LOAD_WIDENED(address) CLKIT_WIDEN(as_float)(convert_uintn(clkit_load(address)) << 16)
#else
typedef T Input;
#define WIDENED(input) (input)
#define LOAD_WIDENED(address) clkit_load(address)
#endif

// Lays b out as strips of COLUMNS columns, each in the order that multiply_strip reads it. The sums of
// columns past the edge are not stored.
CLKIT_INLINE void pack_b(global T* restrict packed, global const Input* restrict b, uint b_leading,
                         uint depths, uint columns) {
  const uint padded = divide_up(columns, COLUMNS) * COLUMNS;
  const uint whole = !TRANSPOSE_B ? columns / COLUMNS * COLUMNS : depths < CLKIT_LANES ? 0 : padded;
  for (uint depth = 0; !TRANSPOSE_B && depth < depths; ++depth) {
    for (uint left = 0; left < whole; left += COLUMNS) {
#pragma unroll
      for (uint j = 0; j < COLUMNS; j += CLKIT_LANES) {
        clkit_prefetch(b + B_INDEX(depth + 4, left + j));
        clkit_store(LOAD_WIDENED(b + B_INDEX(depth, left + j)), packed + left * depths + depth * COLUMNS + j);
      }
    }
  }
  for (uint j = 0; TRANSPOSE_B && j < whole; j += CLKIT_LANES) {
    global T* to = packed + j / COLUMNS * COLUMNS * depths + j % COLUMNS;
    for (uint done = 0; done < depths; done += CLKIT_LANES) {
      const uint depth = min(done, depths - CLKIT_LANES);
      Vector square[CLKIT_LANES];
      CLKIT_FOR_LANES(i) square[i] = LOAD_WIDENED(b + B_INDEX(depth, min(j + i, columns - 1)));
      clkit_transpose_lanes(square);
      CLKIT_FOR_LANES(i) clkit_store(square[i], to + (depth + i) * COLUMNS);
    }
  }
  for (uint left = whole; left < columns; left += COLUMNS) {
    global T* strip = packed + left * depths;
    const uint width = min(columns - left, (uint)COLUMNS);
    for (size_t depth = 0; depth < depths; ++depth, strip += COLUMNS) {
#pragma unroll
      for (uint j = 0; j < COLUMNS; j += CLKIT_LANES) clkit_store((Vector)0, strip + j);
      for (uint j = 0; j < width; ++j) strip[j] = WIDENED(b[B_INDEX(depth, left + j)]);
    }
  }
}

// Rows past the edge repeat the last one, and are not stored.
CLKIT_INLINE void copy_a(global T* restrict copy, global const Input* restrict a, uint a_leading, uint rows,
                         uint depths) {
  for (size_t depth = 0; TRANSPOSE_A && depth < depths; ++depth) {
    global const Input* from = a + A_INDEX(0, depth);
    if (rows >= ROWS) {
      CLKIT_UNROLL for (size_t i = 0; i < ROWS; ++i) copy[COPY_INDEX(i, depth)] = WIDENED(from[i]);
    } else {
      CLKIT_UNROLL for (uint i = 0; i < ROWS; ++i) copy[COPY_INDEX(i, depth)] =
          WIDENED(from[min(i, rows - 1)]);
    }
  }
  const uint whole = depths / CLKIT_LANES * CLKIT_LANES;
  for (uint i = 0; !TRANSPOSE_A && i < ROWS; ++i) {
    global const Input* from = a + A_INDEX(min(i, rows - 1), 0);
    global T* to = copy + i * A_PITCH;
    for (size_t depth = 0; depth < whole; depth += CLKIT_LANES)
      clkit_store(LOAD_WIDENED(from + depth), to + depth);
    for (size_t depth = whole; depth < depths; ++depth) to[depth] = WIDENED(from[depth]);
  }
}

CLKIT_INLINE void multiply_strip(Vector sums[ROWS][VECTORS], global const T* a, global const Vector* b,
                                 uint depths) {
#pragma unroll
  for (uint i = 0; i < ROWS * VECTORS; ++i) sums[i / VECTORS][i % VECTORS] = 0;
#pragma unroll 4
  for (size_t depth = 0; depth < depths; ++depth) {
#pragma unroll
    for (uint i = 0; i < ROWS; ++i) {
#pragma unroll
      for (uint j = 0; j < VECTORS; ++j) sums[i][j] += a[COPY_INDEX(i, depth)] * b[depth * VECTORS + j];
    }
  }
}

CLKIT_INLINE void store_strip(global T* c, uint c_leading, Vector sums[ROWS][VECTORS], uint rows,
                              uint columns, T alpha, T beta) {
  if (rows >= ROWS && columns >= COLUMNS) {
#pragma unroll
    for (uint i = 0; i < ROWS * VECTORS; ++i) {
      global T* to = c + (size_t)(i / VECTORS) * c_leading + i % VECTORS * CLKIT_LANES;
      const Vector result = alpha * sums[i / VECTORS][i % VECTORS];
      clkit_store(beta == 0 ? result : result + beta * clkit_load(to), to);
    }
    return;
  }

  // Through a copy, since sums that a loop indexes could not stay in registers.
  union {
    Vector vectors[ROWS * VECTORS];
    T elements[ROWS][COLUMNS];
  } edge;
#pragma unroll
  for (uint i = 0; i < ROWS * VECTORS; ++i) edge.vectors[i] = sums[i / VECTORS][i % VECTORS];
  for (size_t i = 0; i < min(rows, (uint)ROWS); ++i) {
    for (size_t j = 0; j < min(columns, (uint)COLUMNS); ++j) {
      store_result(c + i * c_leading + j, edge.elements[i][j], alpha, beta);
    }
  }
}

// c = alpha * a * b + beta * c, for one slab whose b has been packed.
CLKIT_INLINE void multiply_slab(global T* c, uint c_leading, global const Input* a, uint a_leading,
                                global T* a_copy, global const T* b_packed, uint rows, uint columns,
                                uint depths, T alpha, T beta) {
  const uint a_lines = TRANSPOSE_A ? depths : ROWS * divide_up(depths, INPUT_LINE);
  const uint a_lines_for_strip = divide_up(a_lines, divide_up(columns, COLUMNS));

  for (uint top = 0; top < rows; top += ROWS) {
    copy_a(a_copy, a + A_INDEX(top, 0), a_leading, rows - top, depths);
    for (uint left = 0, line = 0; left < columns; left += COLUMNS) {
      // While a strip is multiplied, its rows of c arrive, and some of the next rows of a.
      global T* strip = c + (size_t)top * c_leading + left;
#pragma unroll
      for (uint i = 0; i < ROWS; ++i) {
#pragma unroll
        for (uint j = 0; j < COLUMNS; j += LINE) clkit_prefetch_to_write(strip + (size_t)i * c_leading + j);
      }
      for (const uint end = min(line + a_lines_for_strip, a_lines); line < end; ++line) {
        clkit_prefetch(a + (TRANSPOSE_A ? A_INDEX(top + 2 * ROWS - 1, line)
                                        : A_INDEX(top + ROWS + line % ROWS, line / ROWS * INPUT_LINE)));
      }

      Vector sums[ROWS][VECTORS];
      multiply_strip(sums, a_copy, (global const Vector*)(b_packed + left * depths), depths);
      store_strip(strip, c_leading, sums, rows - top, columns - left, alpha, beta);
    }
  }
}

// Blocks are handed out by ticket, so a core that is slowed down takes fewer.
kernel CLKIT_GROUP(1, 1) void multiply(Problem p, T alpha, T beta, global const Input* a,
                                       global const Input* b, global T* c, uint block_m, uint block_n,
                                       global uint* tickets, global T* scratch, uint scratch_for_item) {
  global T* b_packed = scratch + get_global_id(0) * scratch_for_item;
  global T* a_copy = b_packed + scratch_for_item - ROWS * A_PITCH;
  const uint a_leading = p.a.leading, b_leading = p.b.leading, c_leading = p.c.leading;
  const uint blocks = tile_count(p, block_m, block_n);
  const uint slab_depth = divide_up(p.k, divide_up(p.k, BLOCK_K));  // even, so that the last is not thin

  uint ticket;
  while ((ticket = atomic_inc(tickets)) < blocks) {
    const Tile block = tile_at(p, ticket, block_m, block_n, 1);
    const uint rows = min(block_m, p.m - block.top), columns = min(block_n, p.n - block.left);
    for (uint start = 0; start < p.k; start += slab_depth) {
      const uint depths = min(slab_depth, p.k - start);
      pack_b(b_packed, b + start_of(p.b, block.matrix) + B_INDEX(start, block.left), b_leading, depths,
             columns);
      multiply_slab(c + start_of(p.c, block.matrix) + (size_t)block.top * c_leading + block.left, c_leading,
                    a + start_of(p.a, block.matrix) + A_INDEX(block.top, start), a_leading, a_copy, b_packed,
                    rows, columns, depths, alpha, start == 0 ? beta : 1);
    }
  }
  // Every work-item draws one ticket too many. The very last leaves the counter ready for the next call.
  if (ticket == blocks + get_global_size(0) - 1) atomic_xchg(tickets, 0);
}
