#include "design/permutations/label_draws.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "design/schemes/chunks.hpp"

namespace restrap {
namespace {

UnitRange units_of(Range range) {
  return {static_cast<uint32_t>(range.begin), static_cast<uint32_t>(range.size())};
}

// A unit of the rarer kind is the harder to find, so the coin makes too few of them.
uint32_t chance_of(size_t wanted, size_t vacant) {
  if (2 * wanted > vacant) return kCertain - chance_of(vacant - wanted, vacant);
  if (wanted == 0) return 0;
  const double share = static_cast<double>(wanted) / static_cast<double>(vacant);
  const double aim = share * (1 - 1.5 * (1 - 2 * share) / std::sqrt(wanted));
  // More digits would be lost in the count's own spread.
  const auto digits = std::clamp<unsigned>(std::bit_width(vacant) / 2 + 2, 8, kChanceDigits);
  return static_cast<uint32_t>(std::max(0.0, std::ldexp(aim, static_cast<int>(digits))))
         << (kChanceDigits - digits);
}

void draw_group(const LabelDraws& draws, const LabelBatch batch, size_t group, size_t stratum) {
  const auto [units, pieces] = draws.large[stratum];
  const Share share = draws.shares_of(group)[stratum];
  Members* const members = batch.plane(group);
  const bool has_sizes = !draws.permutations->flips;
  LaneTotals held{};
  for (size_t piece = pieces.first; piece < pieces.first + pieces.size; ++piece) {
    const auto [first, size] = draws.pieces[piece].units;
    Streams streams(batch.key, Purpose::labels, batch.index, batch.chunk(piece, group));
    random_members(streams, share.chance, {members + first, size});
    for (size_t unit = first; group > 1 && unit < size_t{first} + size; ++unit)
      members[unit] &= batch.free(group, unit);
    if (!has_sizes) continue;
    const LaneTotals own = count_members({members + first, size});
    std::ranges::transform(held, own, held.begin(), std::plus());
  }
  if (has_sizes) {
    for (size_t byte = 0; byte < sizeof(Members); ++byte)
      batch.settle(group, stratum, units, byte, &held[8 * byte], share.wanted);
  }
  for (size_t unit = units.first; unit < size_t{units.first} + units.size; ++unit)
    batch.take(group, unit);
}

}  // namespace

LabelDraws::LabelDraws(const PermutationScheme& of) : permutations(&of) {
  for (const Range stratum : of.flips ? std::vector<Range>{{0, of.labels.size()}} : of.strata) {
    if (!of.flips && stratum.size() <= kMostShuffledUnits) {
      small.push_back(units_of(stratum));
      continue;
    }
    const Chunks chunks(stratum.size());
    large.push_back({units_of(stratum), units_of({pieces.size(), pieces.size() + chunks.count()})});
    for (size_t chunk = 0; chunk < chunks.count(); ++chunk) {
      pieces.push_back(
          {units_of({stratum.begin + chunks[chunk].begin, stratum.begin + chunks[chunk].end}),
           static_cast<uint32_t>(large.size() - 1)});
    }
  }
  shares.assign((of.groups - 1) * large.size(), {0, kCertain / 2});
  for (size_t stratum = 0; stratum < large.size() && !of.flips; ++stratum) {
    const auto [first, size] = large[stratum].units;
    std::vector<uint32_t> sizes(of.groups);
    for (const uint32_t label : std::span(of.labels).subspan(first, size)) ++sizes[label];
    for (size_t group = 1, vacant = size; group < of.groups; vacant -= sizes[group++])
      shares[(group - 1) * large.size() + stratum] = {sizes[group],
                                                      chance_of(sizes[group], vacant)};
  }
}

void LabelDraws::draw(const Key& key, size_t batch, std::span<Members> planes) const {
  const LabelBatch drawn{key, batch, permutations->labels.size(), permutations->groups,
                         planes.data()};
  for (size_t stratum = 0; stratum < large.size(); ++stratum) {
    for (size_t group = 1; group < permutations->groups; ++group)
      draw_group(*this, drawn, group, stratum);
  }
  for (size_t run = 0; run * kShuffledTogether < small.size(); ++run)
    drawn.shuffle(run, small.data(), small.size(), permutations->labels.data());
}

}  // namespace restrap
