#pragma once

#include "base/random/variates.hpp"
#include "design/design.hpp"

namespace restrap {

/// Cuts units into near-equal chunks whose counts fit in the second-level cache. Sharing a
/// resample's draws among the chunks by binomials, and then drawing within each, is exactly
/// multinomial.
class Chunks {
 public:
  static constexpr size_t kMostUnits = 8192;

  explicit Chunks(size_t units) : units_(units), count_((units + kMostUnits - 1) / kMostUnits) {}

  size_t count() const { return count_; }
  Range operator[](size_t chunk) const {
    return {chunk * units_ / count_, (chunk + 1) * units_ / count_};
  }

  /// Takes this chunk's share out of the draws that it and the later chunks have left.
  size_t take_draws(Range chunk, size_t& left, Generator& random) const {
    const double share =
        static_cast<double>(chunk.size()) / static_cast<double>(units_ - chunk.begin);
    const size_t taken = draw_binomial(random, static_cast<int64_t>(left), share);
    left -= taken;
    return taken;
  }

 private:
  size_t units_;
  size_t count_;
};

}  // namespace restrap
