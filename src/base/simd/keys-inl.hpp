// The keys of features, written once for Highway's vectors and for the GPU's doubles. It has no
// guard: include it in a namespace that has Real, splat, and Highway's names for the operations.

/// See KeyFormula. `base` is its constant plus its term in the sum of squares.
RESTRAP_HOST_DEVICE inline Real key_of_sum(Real shifted_sum, Real base, Real per_sum) {
  const Real squared = shifted_sum * shifted_sum;
  return CopySignToAbs(squared, shifted_sum) / MulAdd(per_sum, squared, base);
}

/// Welch's (1951) F, or Kruskal and Wallis's H, from one pass over the groups.
class GroupsKey {
 public:
  RESTRAP_HOST_DEVICE GroupsKey(size_t groups, bool by_rank)
      : k_(static_cast<double>(groups)),
        by_rank_(by_rank),
        weight_(splat(0)),
        centre_(weight_),
        between_(weight_),
        rise_(weight_),
        fewest_(splat(2)),
        doubts_{weight_, weight_, weight_} {}

  /// A group with no spread gets a weight that is huge but finite.
  RESTRAP_HOST_DEVICE void add(Real count, Real sum, Real squares) {
    const Real mean = sum / count;
    const Real df = count - splat(1);
    const Real weight = by_rank_ ? count : count * df / Max(squares - sum * mean, splat(1e-15));
    const Real share = weight / (weight_ + weight);
    const Real gap = mean - centre_;
    between_ += weight_ * share * gap * gap;
    centre_ += share * gap;
    weight_ += weight;
    rise_ = mean - rise_;
    fewest_ = Min(fewest_, count);
    if (by_rank_ || k_ == 2) return;
    const Real per_df = splat(1) / df;
    doubts_[0] += per_df;
    doubts_[1] += per_df * weight;
    doubts_[2] += per_df * weight * weight;
  }

  /// Signed if there are two groups, and NaN if one has too few values.
  RESTRAP_HOST_DEVICE Real key() const {
    Real scale = splat(k_ - 1);
    if (by_rank_) {
      scale = splat(1) / (weight_ - splat(1));
    } else if (k_ > 2) {  // the sum of (1 - weight / all weights)² / df, multiplied out
      const Real inverse = splat(1) / weight_;
      const Real doubt = doubts_[0] - inverse * (splat(2) * doubts_[1] - inverse * doubts_[2]);
      scale += splat(2 * (k_ - 2) / (k_ + 1)) * doubt;
    }
    const Real key = CopySignToAbs(between_ / (between_ + scale), k_ == 2 ? rise_ : splat(1));
    return IfThenElse(fewest_ >= splat(by_rank_ ? 1 : 2), key, splat(kNaN));
  }

 private:
  double k_;
  bool by_rank_;
  Real weight_, centre_, between_, rise_, fewest_;
  Real doubts_[3];
};
