#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// Squared distances in single precision, from many points at once. They only rule neighbours out.
namespace restrap {

inline constexpr size_t kProbes = 32;
inline constexpr size_t kLeafPoints = 32;

template <class T>
struct alignas(64) PerProbe : std::array<T, kProbes> {};

struct Probes {
  std::vector<PerProbe<float>> at;       ///< for each dimension
  std::vector<PerProbe<float>> nearest;  ///< the least squared distances so far, rising
  /// The square of: the last of those distances times `gain`, plus `offset`. All three are NaN for
  /// a probe that is not in use.
  PerProbe<float> reach{};
  PerProbe<float> gain{};
  PerProbe<float> offset{};
  PerProbe<int32_t> fold{};
  PerProbe<int32_t> home{};  ///< its own leaf
};

/// Whether some probe reaches the box with these corners.
bool reaches_box(const Probes& probes, const float* low, const float* high);

/// kLeafPoints points that lie one after another.
struct PointLeaf {
  static constexpr int32_t kNoFold = -1;
  static constexpr int32_t kEveryFold = -2;

  int32_t index;
  const float* points;
  const int32_t* hidden_from;  ///< for each, the fold whose probes do not see it
};

struct LeafDistances {
  std::array<PerProbe<float>, kLeafPoints> squares;
  std::array<uint32_t, kLeafPoints> reached;  ///< a bit for each probe
};

/// Measures the leaf from the probes whose home it is, or else from all the others, and shortens
/// their reaches. Returns a bit for each point that is still reached.
uint32_t probe_leaf(Probes& probes, const PointLeaf& leaf, bool is_home, LeafDistances& out);

}  // namespace restrap
