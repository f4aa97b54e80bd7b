#include "verb/input/confusion.hpp"

#include <algorithm>
#include <array>

#include "base/simd/reductions.hpp"
#include "engine/routes/observed.hpp"
#include "inference/serial.hpp"

namespace restrap {
namespace {

constexpr size_t kMostColumns = 8;
using ByCell = std::array<double, size_t{1} << kMostColumns>;

bool judges_predicted_classes(const Definition::Argument& argument) {
  return argument.metric != nullptr && (argument.metric->takes == Metric::Takes::classes ||
                                        argument.metric->takes == Metric::Takes::decisions);
}

// Each column is 0 or 1, and gives one bit.
std::vector<uint8_t> cells_of(const Sample& sample) {
  std::vector<uint8_t> cells(sample.design.rows);
  for (const Values& column : sample.columns) {
    std::ranges::transform(cells, column, cells.begin(), [](uint8_t cell, double bit) {
      return 2 * cell + static_cast<int>(bit);
    });
  }
  return cells;
}

}  // namespace

std::optional<Sample> as_confusion_matrix(const Definition& definition, const Sample& sample,
                                          bool independent, Progress& progress) {
  constexpr size_t kFewestRows = 10'000;
  const size_t width = sample.columns.size();
  if (sample.design.rows < kFewestRows || !sample.design.is_simple() ||
      !sample.design.counts.empty() || width > kMostColumns ||
      !std::ranges::all_of(definition.arguments(), judges_predicted_classes)) {
    return std::nullopt;
  }
  const std::vector<uint8_t> cells = cells_of(sample);
  std::array<size_t, ByCell().size()> sizes{};
  for (const uint8_t cell : cells) ++sizes[cell];
  std::vector<size_t> seen;
  std::vector<double> counts;
  std::vector<std::vector<double>> columns(width);
  for (size_t cell = 0; cell < sizes.size(); ++cell) {
    if (sizes[cell] == 0) continue;
    seen.push_back(cell);
    counts.push_back(static_cast<double>(sizes[cell]));
    for (size_t j = 0; j < width; ++j)
      columns[j].push_back(static_cast<double>(cell >> (width - 1 - j) & 1U));
  }
  Sample counted{{std::move_iterator(columns.begin()), std::move_iterator(columns.end())},
                 Design(seen.size())};
  counted.design.counts = std::move(counts);
  if (independent) return counted;

  const Plan plan({counted}, [&](Parts& parts) { return definition.build(parts[0]); });
  const std::vector<double> influence = influence_values(plan, progress)[0];
  if (!all_finite(influence)) return counted;
  const double mean = dot(influence, counted.design.counts) / counted.design.size();
  ByCell centred{};
  for (size_t place = 0; place < seen.size(); ++place)
    centred[seen[place]] = influence[place] - mean;
  std::vector<double> series(cells.size());
  std::ranges::transform(cells, series.begin(), [&](uint8_t cell) { return centred[cell]; });
  return find_dependence(series, kAsExpected) == Dependence::none ? std::optional(counted)
                                                                  : std::nullopt;
}

}  // namespace restrap
