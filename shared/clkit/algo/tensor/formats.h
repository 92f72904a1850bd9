// The values of INPUT, OUTPUT and STORED, which say how a matrix's elements are encoded.
#pragma once

#define HALF 1
#define BFLOAT16 2
#define FLOAT 3  // tensor cores take it as tf32
#define DOUBLE 4
#define SPLIT 5  // 16 floats as tf32, then a pair of bfloat16 for each: see tensor_pack.cl

#define BYTES_OF(format) (format <= BFLOAT16 ? 2 : format == DOUBLE ? 8 : 4)
