// Quantiles under blocks or clusters. A resample's quantile nearly always lies in a narrow band of
// rows about the estimate, so the rows below the band are only counted. The draws are those of the
// general route, which takes over for a resample that falls outside.
#include <numeric>

#include "base/simd/reductions.hpp"
#include "design/schemes/blocks.hpp"
#include "engine/routes/route.hpp"
#include "statistic/leaves/quantile_leaf.hpp"

namespace restrap {
namespace {

struct Band {
  struct Passed {
    Row below;
    Row inside;
  };

  const QuantileLeaf* leaf;
  std::span<const double> values;  // rising
  std::vector<Row> rows;           // of those values
  std::vector<Row> slots;          // where each one's weight is found
  std::vector<Passed> passed;      // blocks: the rows before each place
  std::vector<double> below;       // clusters: the observations in each
};

// Five standard deviations of the estimate's rank, under the design.
Range places_near(const QuantileLeaf& leaf, const Design& design) {
  const std::vector<Row>& order = leaf.variable().ranking().order;
  const auto centre = static_cast<size_t>(QuantilePosition(leaf.probability(), design.size()).rank);
  std::vector<double> marks(design.rows, -leaf.probability());
  for (const Row row : std::span(order).first(centre)) marks[row] += 1;
  add_up_clusters(design, marks);
  const auto reach =
      static_cast<size_t>(5 * std::sqrt(sampling_covariances(Draw(design), {&marks, 1})[0])) + 20;
  return {centre - std::min(centre, reach), std::min(design.rows, centre + reach)};
}

Band band_of(const QuantileLeaf& leaf, const Design& design) {
  const Range places = places_near(leaf, design);
  const std::span order(leaf.variable().ranking().order);
  const auto rows = places.of(order);
  Band band{&leaf,
            places.of(std::span(leaf.variable().sorted().values)),
            {rows.begin(), rows.end()},
            {},
            {},
            {}};
  if (design.clustered()) {
    band.below.resize(design.rows);
    for (const Row row : order.first(places.begin)) band.below[row] = 1;
    add_up_clusters(design, band.below);
    for (const Row row : rows) {
      band.slots.push_back(std::ranges::upper_bound(design.clusters, row, {}, &Range::end) -
                           design.clusters.begin());
    }
    return band;
  }
  band.passed.resize(design.rows + 1);
  for (const Row row : order.first(places.begin)) band.passed[row + 1].below = 1;
  for (const Row row : rows) band.passed[row + 1].inside = 1;
  for (size_t row = 1; row <= design.rows; ++row) {
    band.passed[row].below += band.passed[row - 1].below;
    band.passed[row].inside += band.passed[row - 1].inside;
  }
  for (const Row row : rows) band.slots.push_back(band.passed[row].inside);
  return band;
}

class BandRoute {
 public:
  BandRoute(const PartJob& job, std::span<const QuantileLeaf* const> leaves)
      : job_(job), design_(job.part.design()) {
    std::vector<Band> bands;
    for (const QuantileLeaf* leaf : leaves) bands.push_back(band_of(*leaf, design_));
    bands_ = std::make_shared<const std::vector<Band>>(std::move(bands));
    std::vector<double> sizes;
    for (const Range cluster : design_.clusters)
      sizes.push_back(static_cast<double>(cluster.size()));
    cluster_sizes_ = std::move(sizes);
  }

  void operator()(Batch batch, Evaluator& evaluator) {
    if (!draw_) draw_.emplace(design_);
    Randomness random(job_.key, batch.index);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      job_.progress.poll();
      draw(random, *draw_);
      for (size_t leaf = 0; leaf < bands_->size(); ++leaf) {
        evaluator.leaf(job_.index, leaf)[lane] = quantile((*bands_)[leaf], *draw_);
      }
    }
  }

 private:
  // Leaves the rows' weights unset.
  void draw(Randomness& random, Draw& draw) const {
    draw.segments.clear();
    for (size_t stratum = 0; stratum < design_.strata.size(); ++stratum) {
      if (design_.scheme.blocks) append_blocks(design_, stratum, random, draw.segments);
      if (!design_.scheme.blocks) draw_with_replacement(stratum, random, draw);
    }
    if (!design_.scheme.blocks) draw.size = dot(draw.cluster_weights, cluster_sizes_);
  }

  // Sets the band's weights, in the order of the rows, and counts the rows below it.
  double cover(const Band& band, std::span<const Segment> blocks) {
    steps_.assign(band.rows.size() + 1, 0);
    size_t below = 0;
    for_each_run(design_, blocks, [&](Range run) {
      below += band.passed[run.end].below - band.passed[run.begin].below;
      ++steps_[band.passed[run.begin].inside];
      --steps_[band.passed[run.end].inside];
    });
    std::partial_sum(steps_.begin(), steps_.end(), steps_.begin());
    return static_cast<double>(below);
  }

  double quantile(const Band& band, Draw& draw) {
    const double below =
        design_.scheme.blocks ? cover(band, draw.segments) : dot(draw.cluster_weights, band.below);
    const QuantilePosition position(band.leaf->probability(), draw.size);
    std::array<double, 2> near{};
    RankWindow window(position.rank - below, {near.data(), position.fraction > 0 ? 2U : 1U});
    for (size_t i = 0; position.rank >= below && i < band.values.size(); ++i) {
      const double weight =
          design_.scheme.blocks ? steps_[band.slots[i]] : draw.cluster_weights[band.slots[i]];
      if (!window.take(band.values[i], weight)) return position.between(near[0], near[1]);
    }
    if (design_.scheme.blocks) weigh_blocks(draw);
    draw.settle();
    return band.leaf->value(draw);
  }

  PartJob job_;
  const Design& design_;
  std::shared_ptr<const std::vector<Band>> bands_;
  Values cluster_sizes_;
  std::optional<Draw> draw_;
  std::vector<int32_t> steps_;
};

}  // namespace

Route band_route(const PartJob& job) {
  const Design& design = job.part.design();
  const auto leaves = job.part.leaves_if_all<QuantileLeaf>();
  if (leaves.empty()) return {};
  // Asking for errors must not change the draws, and the wide route draws clusters in another way.
  if (job.errors) return design.scheme.blocks ? Route() : general_route(job);
  return BandRoute(job, leaves);
}

}  // namespace restrap
