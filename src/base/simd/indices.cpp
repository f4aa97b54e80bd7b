#include "base/simd/indices.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/simd/indices.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/simd/streams-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {
namespace {

// The high half of 32 random bits times the bound (Lemire, 2019). A draw that would be biased is
// left as UINT32_MAX; returns whether there was one.
bool fill_indices(Streams& streams, uint32_t bound, std::span<uint32_t> indices) {
  const hn::ScalableTag<uint32_t> halves;
  const auto bounds = hn::Set(halves, bound);
  const auto biased_below = hn::Set(halves, (0U - bound) % bound);
  auto any_biased = hn::Zero(halves);
  for (size_t first = 0; first < 64; first += kVectorBytes) {
    StreamSlice random(streams, first);
    for (size_t at = first / 4; at < indices.size(); at += 16) {
      const auto bits = random.next(Words());
      const auto even = hn::MulEven(hn::BitCast(halves, bits), bounds);
      const auto odd = hn::MulEven(hn::BitCast(halves, hn::ShiftRight<32>(bits)), bounds);
      const auto high =
          hn::OddEven(hn::BitCast(halves, odd), hn::BitCast(halves, hn::ShiftRight<32>(even)));
      const auto low = hn::Mul(hn::BitCast(halves, bits), bounds);
      const auto biased = hn::VecFromMask(halves, hn::Lt(low, biased_below));
      any_biased = hn::Or(any_biased, biased);
      hn::StoreU(hn::Or(high, biased), halves, &indices[at]);
    }
  }
  return !hn::AllTrue(halves, hn::Eq(any_biased, hn::Zero(halves)));
}

}  // namespace
}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace restrap {

HWY_EXPORT(fill_indices);

std::span<const uint32_t> draw_indices(Streams& streams, uint32_t bound, size_t count,
                                       std::vector<uint32_t>& buffer) {
  const size_t padded = (count + 15) / 16 * 16;
  if (buffer.size() < padded) buffer.resize(padded);
  if (HWY_DYNAMIC_DISPATCH(fill_indices)(streams, bound, {buffer.data(), padded})) {
    for (size_t at = 0; at < count; ++at) {
      while (buffer[at] == UINT32_MAX) {
        const uint64_t product = (streams.next(at % 16 / 2) >> 32U) * bound;
        if (static_cast<uint32_t>(product) >= (0U - bound) % bound) buffer[at] = product >> 32U;
      }
    }
  }
  return {buffer.data(), count};
}

}  // namespace restrap
#endif
