// Parallel algorithms. Each call enqueues its work on your queue, and reuses that queue's scratch memory.
#pragma once

#include <clkit/algo/add/add.hpp>
#include <clkit/algo/convolve/convolve.hpp>
#include <clkit/algo/fft/fft.hpp>
#include <clkit/algo/gather/gather.hpp>
#include <clkit/algo/gemm/gemm.hpp>
#include <clkit/algo/gemv/gemv.hpp>
#include <clkit/algo/histogram/histogram.hpp>
#include <clkit/algo/invert/invert.hpp>
#include <clkit/algo/linear/linear.hpp>
#include <clkit/algo/reduce/reduce.hpp>
#include <clkit/algo/scan/scan.hpp>
#include <clkit/algo/search/search.hpp>
#include <clkit/algo/segments/segments.hpp>
#include <clkit/algo/select/select.hpp>
#include <clkit/algo/sort/sort.hpp>
#include <clkit/algo/spmv/spmv.hpp>
#include <clkit/algo/transpose/transpose.hpp>
#include <clkit/array/map.hpp>
#include <clkit/clkit.hpp>
#include <clkit/tuning/tuning.hpp>
