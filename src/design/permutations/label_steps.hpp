#pragma once

#include "base/random/philox.hpp"
#include "base/simd/members.hpp"

// The steps of LabelDraws that the CPU and the GPU run alike.
namespace restrap {

struct UnitRange {
  uint32_t first;
  uint32_t size;
};

struct LargeStratum {
  UnitRange units;
  UnitRange pieces;
};

/// Part of a large stratum, with coins of its own.
struct StratumPiece {
  UnitRange units;
  uint32_t stratum;
};

struct Share {
  uint32_t wanted;
  uint32_t chance;  ///< of the coin, in kCertain
};

inline constexpr size_t kMostShuffledUnits = 16;
/// So many small strata share a stream.
inline constexpr size_t kShuffledTogether = 64;

/// One batch's planes, and what its streams are keyed by.
struct LabelBatch {
  Key key;
  size_t index;
  size_t units;
  size_t groups;
  Members* planes;

  RESTRAP_HOST_DEVICE Members* plane(size_t group) const { return planes + group * units; }
  /// The `chunk` that keys a group's streams in a piece or a stratum.
  RESTRAP_HOST_DEVICE size_t chunk(size_t part, size_t group) const {
    return part * groups + group;
  }
  /// The lanes in which no earlier group has the unit. Plane 0 keeps them as the groups are drawn.
  RESTRAP_HOST_DEVICE Members free(size_t group, size_t unit) const {
    return group == 1 ? ~Members{0} : planes[unit];
  }

  RESTRAP_HOST_DEVICE void take(size_t group, size_t unit) const {
    planes[unit] = free(group, unit) & ~plane(group)[unit];
  }

  /// Brings eight lanes of a group from `held` units to `wanted`. It touches only their byte.
  RESTRAP_HOST_DEVICE void settle(size_t group, size_t stratum, UnitRange range, size_t byte,
                                  const uint32_t* held, uint32_t wanted) const {
    Generator random(philox_bits(key, Purpose::label_probes, index, chunk(stratum, group), byte));
    uint8_t* const members = reinterpret_cast<uint8_t*>(plane(group) + range.first) + byte;
    const uint8_t* const vacant = reinterpret_cast<uint8_t*>(planes + range.first) + byte;
    for (unsigned lane = 0; lane < 8; ++lane) {
      const bool is_short = held[lane] < wanted;
      const unsigned target = is_short ? 0xFF : 0;
      for (uint32_t off = is_short ? wanted - held[lane] : held[lane] - wanted; off > 0;) {
        const size_t at = sizeof(Members) * random.below(range.size);
        const unsigned change =
            (members[at] ^ target) & (group == 1 ? 0xFF : vacant[at]) & 1U << lane;
        members[at] ^= change;
        off -= change >> lane;
      }
    }
  }

  /// Fisher and Yates's shuffle of one run of small strata, in all lanes at once.
  RESTRAP_HOST_DEVICE void shuffle(size_t run, const UnitRange* strata, size_t count,
                                   const uint32_t* labels) const {
    Generator random(philox_bits(key, Purpose::label_swaps, index, run, 0));
    for (size_t i = run * kShuffledTogether; i < count && i < (run + 1) * kShuffledTogether; ++i) {
      const size_t first = strata[i].first;
      for (unsigned last = 0; last < strata[i].size; ++last) {
        for (size_t group = 0; group < groups; ++group)
          plane(group)[first + last] = labels[first + last] == group ? ~Members{0} : 0;
        const Digits partner = up_to(last, random);
        for (unsigned other = 0; other < last; ++other) {
          swap(first + other, first + last, lanes_equal(partner, other));
        }
      }
    }
  }

 private:
  /// A number for each lane, as a word for each binary digit.
  static constexpr unsigned kDigits = 4;
  static_assert(kMostShuffledUnits <= 1U << kDigits);
  using Digits = std::array<Members, kDigits>;

  RESTRAP_HOST_DEVICE static Digits up_to(unsigned most, Generator& random) {
    Digits digits{};
    for (Members over = ~Members{0}; over != 0;) {
      const Members redrawn = over;
      over = 0;
      for (unsigned digit = 0; digit < kDigits; ++digit) {
        if (most >> digit == 0) continue;
        digits[digit] = (digits[digit] & ~redrawn) | (random() & redrawn);
        over = (most >> digit & 1U) != 0 ? over & digits[digit] : over | digits[digit];
      }
    }
    return digits;
  }

  RESTRAP_HOST_DEVICE static Members lanes_equal(const Digits& digits, unsigned number) {
    Members lanes = ~Members{0};
    for (unsigned digit = 0; digit < kDigits; ++digit)
      lanes &= digits[digit] ^ (Members{number >> digit & 1U} - 1);
    return lanes;
  }

  RESTRAP_HOST_DEVICE void swap(size_t a, size_t b, Members lanes) const {
    for (size_t group = 0; group < groups; ++group) {
      Members* const members = plane(group);
      const Members differing = (members[a] ^ members[b]) & lanes;
      members[a] ^= differing;
      members[b] ^= differing;
    }
  }
};

}  // namespace restrap
