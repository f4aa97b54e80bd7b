// Highway includes this once for each instruction set, so its guard toggles.
#if defined(RESTRAP_KERNEL_STREAMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RESTRAP_KERNEL_STREAMS_INL
#undef RESTRAP_KERNEL_STREAMS_INL
#else
#define RESTRAP_KERNEL_STREAMS_INL
#endif

#include <hwy/highway.h>

#include "base/random/generator.hpp"

HWY_BEFORE_NAMESPACE();
namespace restrap::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::ScalableTag<uint64_t>;
inline constexpr size_t kVectorBytes = HWY_MAX_BYTES;

/// The streams behind one vector's worth of the 64 bytes, held in registers while this lives.
class StreamSlice {
 public:
  HWY_INLINE StreamSlice(Streams& streams, size_t first_byte)
      : streams_(streams),
        first_(first_byte / 8),
        a_(load(0)),
        b_(load(1)),
        c_(load(2)),
        d_(load(3)) {}
  StreamSlice(const StreamSlice&) = delete;
  StreamSlice& operator=(const StreamSlice&) = delete;
  HWY_INLINE ~StreamSlice() {
    hn::Store(a_, Words(), &streams_.state[0][first_]);
    hn::Store(b_, Words(), &streams_.state[1][first_]);
    hn::Store(c_, Words(), &streams_.state[2][first_]);
    hn::Store(d_, Words(), &streams_.state[3][first_]);
  }

  /// xoshiro_step in every lane.
  template <class Tag>
  HWY_INLINE hn::Vec<Tag> next(Tag tag) {
    const auto result = hn::Add(hn::RotateRight<64 - 23>(hn::Add(a_, d_)), a_);
    const auto shifted = hn::ShiftLeft<17>(b_);
    const auto mixed = hn::Xor(d_, b_);
    b_ = hn::Xor3(b_, c_, a_);
    c_ = hn::Xor3(shifted, c_, a_);
    a_ = hn::Xor(a_, mixed);
    d_ = hn::RotateRight<64 - 45>(mixed);
    return hn::BitCast(tag, result);
  }

 private:
  HWY_INLINE hn::Vec<Words> load(size_t word) const {
    return hn::Load(Words(), &streams_.state[word][first_]);
  }

  Streams& streams_;
  size_t first_;
  hn::Vec<Words> a_, b_, c_, d_;
};

}  // namespace restrap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
