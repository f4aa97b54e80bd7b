#pragma once

#include <array>
#include <span>

// Each adds in the same order on every instruction set.
namespace restrap {

bool all_finite(std::span<const double> values);

/// The largest |value - centre|.
double largest_distance(std::span<const double> values, double centre);

double total(std::span<const double> values);

double dot(std::span<const double> a, std::span<const double> b);

/// The sum of the products, and the sum of their squares.
std::array<double, 2> product_sums(std::span<const double> a, std::span<const double> b);

/// The sums of the first four powers of (value - centre) * scale, weighted unless `weights` is
/// empty.
std::array<double, 4> power_sums(std::span<const double> values, std::span<const double> weights,
                                 double centre, double scale);

}  // namespace restrap
