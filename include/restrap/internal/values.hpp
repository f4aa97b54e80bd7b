#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace restrap {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

using Row = uint32_t;

/// Immutable numbers, either borrowed or shared. Copies are cheap.
class Values {
 public:
  Values() = default;
  explicit Values(std::span<const double> borrowed) : view_(borrowed) {}
  Values(std::vector<double>&& owned)
      : owner_(std::make_shared<const std::vector<double>>(std::move(owned))), view_(*owner_) {}

  const double* data() const { return view_.data(); }
  const double* begin() const { return data(); }
  const double* end() const { return data() + size(); }
  size_t size() const { return view_.size(); }
  bool empty() const { return view_.empty(); }
  double operator[](size_t row) const { return view_[row]; }

  Values at_rows(std::span<const Row> rows) const {
    std::vector<double> picked(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) picked[i] = view_[rows[i]];
    return picked;
  }

 private:
  std::shared_ptr<const std::vector<double>> owner_;
  std::span<const double> view_;
};

inline double square(double x) { return x * x; }

}  // namespace restrap
