#include "base/linalg/matrix.hpp"

#include <cstdint>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace restrap {
namespace {

// Touching a large table's pages one by one would cost more than most fits to it.
void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
  constexpr size_t kHugePage = size_t{2} << 20U;
  if (std::align(kHugePage, kHugePage, memory, bytes) == nullptr) return;
  madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace

// calloc knows when fresh pages need no clearing.
Matrix::Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns) {
  constexpr size_t kAlignment = kPadding * sizeof(double);
  const size_t bytes = rows * stride() * sizeof(double);
  if (bytes == 0) return;
  size_t space = bytes + kAlignment;
  memory_.reset(std::calloc(space, 1));
  void* start = memory_.get();
  if (start == nullptr) throw std::bad_alloc();
  ask_for_huge_pages(start, space);
  data_ = static_cast<double*>(std::align(kAlignment, bytes, start, space));
}

Matrix::Matrix(const Matrix& other) : Matrix(other.rows_, other.columns_) {
  std::ranges::copy(other.cells(rows_), data_);
}

}  // namespace restrap
