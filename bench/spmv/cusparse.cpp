#include "sparse.hpp"

#include <harness/cuda_parts.hpp>

#include <cusparse.h>

namespace {

using bench::CudaArray;
using bench::require_success;

/// Like the library, cuSPARSE may study the matrix once, outside the time.
class Call {
 public:
  explicit Call(const SparseProduct& product)
      : starts_(product.row_starts),
        columns_(product.columns),
        values_(product.values),
        x_(product.x),
        y_(product.rows()) {
    const int64_t rows = product.rows();
    require_success(cusparseCreate(&handle_), "cusparseCreate");
    require_success(
        cusparseCreateCsr(&a_, rows, rows, values_.size(), starts_.get(), columns_.get(), values_.get(),
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F),
        "cusparseCreateCsr");
    require_success(cusparseCreateDnVec(&from_, rows, x_.get(), CUDA_R_32F), "cusparseCreateDnVec");
    require_success(cusparseCreateDnVec(&to_, rows, y_.get(), CUDA_R_32F), "cusparseCreateDnVec");
    size_t bytes = 0;
    require_success(call(cusparseSpMV_bufferSize, &bytes), "cusparseSpMV_bufferSize");
    scratch_.emplace(bytes + 1);
    require_success(call(cusparseSpMV_preprocess, scratch_->get()), "cusparseSpMV_preprocess");
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    cusparseDestroyDnVec(to_);
    cusparseDestroyDnVec(from_);
    cusparseDestroySpMat(a_);
    cusparseDestroy(handle_);
  }

  void run() const { require_success(call(cusparseSpMV, scratch_->get()), "cusparseSpMV"); }
  const CudaArray<float>& y() const { return y_; }

 private:
  // CSR_ALG1 is the faster of the two, and unlike the library does not promise the same bits each time.
  template <class Function, class Last>
  cusparseStatus_t call(Function function, Last last) const {
    const float one = 1, zero = 0;
    return function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, from_, &zero, to_, CUDA_R_32F,
                    CUSPARSE_SPMV_CSR_ALG1, last);
  }

  CudaArray<uint32_t> starts_, columns_;
  CudaArray<float> values_, x_, y_;
  std::optional<CudaArray<char>> scratch_;
  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t a_ = nullptr;
  cusparseDnVecDescr_t from_ = nullptr, to_ = nullptr;
};

bench::Contender multiply(const SparseProduct& product, const clkit::Queue& /*queue*/) {
  const auto call = std::make_shared<Call>(product);
  return bench::on_cuda(product, call->y(), [call] { call->run(); });
}

const bench::Peer<SparseProduct> peer("cuSPARSE", bench::Runs::on_nvidia, multiply);

}  // namespace
