#include "base/simd/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace restrap {
namespace {

template <class T>
void vector_sort(std::span<T> values) {
  thread_local const hwy::Sorter sorter;
  if (values.size() > 1) sorter(values.data(), values.size(), hwy::SortAscending());
}

// Between a double's bits and the integer that sorts as the double does, in either direction.
int64_t flip_negative(int64_t bits) { return bits ^ ((bits >> 63) & INT64_MAX); }

int64_t sort_key(double value) { return flip_negative(std::bit_cast<int64_t>(value + 0.0)); }

void sort_by_all_bits(std::span<Row> rows, std::span<const double> values) {
  if (std::ranges::is_sorted(rows, {}, [&](Row row) { return values[row]; })) return;
  std::vector<hwy::uint128_t> keys(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    keys[i] = {rows[i], static_cast<uint64_t>(sort_key(values[rows[i]]) ^ INT64_MIN)};
  }
  vector_sort(std::span(keys));
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<Row>(keys[i].lo);
}

}  // namespace

// Sorted as integers, because VQSort pads doubles with the largest finite one and so loses
// infinities.
void sort_values(std::span<double> values) {
  for (double& value : values) value = std::bit_cast<double>(sort_key(value));
  vector_sort(std::span(reinterpret_cast<int64_t*>(values.data()), values.size()));
  for (double& value : values) {
    value = std::bit_cast<double>(flip_negative(std::bit_cast<int64_t>(value)));
  }
}

void sort_rows(std::span<Row> rows) { vector_sort(rows); }

// Short keys sort much faster, so the row takes the place of a value's last bits. The rare
// runs that those bits would have put in another order are sorted again.
std::vector<Row> sorting_order(std::span<const double> values) {
  std::vector<Row> order(values.size());
  if (std::ranges::is_sorted(values)) {
    std::iota(order.begin(), order.end(), 0);
    return order;
  }
  const auto row_bits = static_cast<int64_t>(std::bit_ceil(values.size()) - 1);
  std::vector<int64_t> keys(values.size());
  for (size_t row = 0; row < values.size(); ++row) {
    keys[row] = (sort_key(values[row]) & ~row_bits) | static_cast<int64_t>(row);
  }
  vector_sort(std::span(keys));
  for (size_t rank = 0; rank < keys.size(); ++rank) order[rank] = keys[rank] & row_bits;
  for (size_t first = 0, end = 0; first < keys.size(); first = end) {
    while (end < keys.size() && (keys[end] & ~row_bits) == (keys[first] & ~row_bits)) ++end;
    if (end - first > 1) sort_by_all_bits({&order[first], end - first}, values);
  }
  return order;
}

}  // namespace restrap
