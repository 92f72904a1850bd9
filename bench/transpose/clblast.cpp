#include "matrix.hpp"

#include <clblast.h>

namespace {

bench::Contender transpose(const Matrix& matrix, const clkit::Queue& queue) {
  if (matrix.batch > 1) return {};
  return bench::on_queue(queue, matrix, [&matrix, queue] {
    cl_command_queue handle = queue.get();
    const clblast::StatusCode status = clblast::Omatcopy<float>(
        clblast::Layout::kRowMajor, clblast::Transpose::kYes, matrix.rows, matrix.columns, 1,
        matrix.device_in.get(), 0, matrix.columns, matrix.device_out.get(), 0, matrix.rows, &handle);
    clkit::check(static_cast<cl_int>(status), "run CLBlast's omatcopy");
  });
}

const bench::Peer<Matrix> peer("CLBlast (untuned)", bench::Runs::on_any, transpose);

}  // namespace
