#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>
#include "restrap/internal/given_statistics.hpp"

#include "design/permutations/arrangements.hpp"

// Resamples as places in the data, for a caller that holds the data itself, in any shape or type.
// They come one after another, and do not depend on how many are asked for at a time.
namespace restrap {

/// Draws with replacement from one sample, in random order.
class BootstrapIndices {
 public:
  /// Starts at resample `first`.
  BootstrapIndices(size_t size, const Key& key, uint64_t first);

  /// Fills `out` with whole resamples.
  void next(std::span<int64_t> out);

 private:
  std::span<const uint32_t> draw();

  size_t size_;
  Key key_;
  uint64_t drawn_;
  std::optional<Randomness> random_;
};

/// Rearranges samples that lie end to end.
class PermutationIndices {
 public:
  enum class Moves : uint8_t {
    freely,           ///< any value to any sample
    between_samples,  ///< a value keeps its place within a sample
    within_samples,
  };

  /// Enumerates the distinct arrangements if there are at most `most`, and draws them otherwise.
  PermutationIndices(Moves moves, std::span<const size_t> sizes, const Key& key, double most);

  bool is_exact() const { return !random_; }
  double arrangements() const { return arrangements_; }
  /// Fills `out` with whole arrangements.
  void next(std::span<int64_t> out);

 private:
  void write(std::span<const uint32_t> labels, std::span<int64_t> out) const;

  std::shared_ptr<PermutationScheme> permutations_ = std::make_shared<PermutationScheme>();
  double arrangements_;
  std::vector<size_t> places_;  ///< of each unit, among the samples; empty if labels are samples
  std::vector<size_t> starts_;  ///< of each sample
  std::vector<uint32_t> enumerated_;
  std::optional<Arrangements> random_;
  size_t drawn_ = 0;
};

}  // namespace restrap
