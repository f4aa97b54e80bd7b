#include "base/simd/concordance.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/concordance.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr unsigned kDigitBits = 4;
constexpr unsigned kDigits = 1U << kDigitBits;

// A tree with a tier for each hexadecimal digit. A cell counts the values seen that have the same
// higher digits and a smaller one here, so adding a value is one vector a tier.
int64_t rises_less_falls(std::span<const uint32_t> values, std::span<const uint32_t> ends,
                         size_t levels, std::vector<uint32_t>& scratch) {
  const hn::CappedTag<int32_t, kDigits> cells;
  const size_t depth = (std::bit_width(levels) + kDigitBits - 1) / kDigitBits;
  std::array<size_t, 32 / kDigitBits + 1> starts{};
  for (size_t tier = 0; tier < depth; ++tier)
    starts[tier + 1] = starts[tier] + ((levels >> kDigitBits * tier) / kDigits + 1) * kDigits;
  scratch.assign(starts[depth] + kDigits, 0);
  auto* tree = reinterpret_cast<int32_t*>(scratch.data());
  tree += (0 - reinterpret_cast<uintptr_t>(tree) / sizeof(int32_t)) % kDigits;  // to a cache line

  int64_t balance = 0;
  uint32_t seen = 0;
  for (const uint32_t end : ends) {
    const auto run = values.subspan(seen, end - seen);
    for (const uint32_t value : run) {
      balance -= seen;
      for (size_t tier = 0; tier < depth; ++tier) {  // those below it, and those not above it
        balance += tree[starts[tier] + (value >> kDigitBits * tier)];
        balance += tree[starts[tier] + ((value + 1) >> kDigitBits * tier)];
      }
    }
    for (uint32_t value : run) {
      for (size_t tier = 0; tier < depth; ++tier, value /= kDigits) {
        int32_t* const node = tree + starts[tier] + value / kDigits * kDigits;
        const auto own = hn::Set(cells, static_cast<int32_t>(value % kDigits));
        for (unsigned digit = 0; digit < kDigits; digit += hn::Lanes(cells)) {
          const auto is_larger = hn::VecFromMask(cells, hn::Iota(cells, digit) > own);
          hn::Store(hn::Load(cells, node + digit) - is_larger, cells, node + digit);
        }
      }
    }
    seen = end;
  }
  return balance;
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(rises_less_falls);

int64_t rises_less_falls(std::span<const uint32_t> values, std::span<const uint32_t> ends,
                         size_t levels, std::vector<uint32_t>& scratch) {
  return HWY_DYNAMIC_DISPATCH(rises_less_falls)(values, ends, levels, scratch);
}

}  // namespace restrap
#endif
