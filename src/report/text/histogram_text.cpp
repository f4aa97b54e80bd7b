#include "report/text/histogram_text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "report/digits.hpp"

namespace restrap {
namespace {

using Cells = std::vector<std::string_view>;

std::string joined(const Cells& cells) {
  std::string line = "    ";
  for (const std::string_view cell : cells) line += cell;
  return line.erase(line.find_last_not_of(' ') + 1) + '\n';
}

// Bin 0 is in column `offset`.
std::string bars(const std::vector<uint64_t>& counts, size_t offset) {
  static constexpr std::array<std::string_view, 9> kBars = {" ", "▁", "▂", "▃", "▄",
                                                            "▅", "▆", "▇", "█"};
  constexpr int kHeight = 3;
  const auto tallest = static_cast<double>(std::ranges::max(counts));
  std::string text;
  for (int row = kHeight; row-- > 0;) {
    Cells cells(offset, " ");
    for (const uint64_t count : counts) {
      const double eighths = std::ceil(8 * kHeight * static_cast<double>(count) / tallest);
      cells.push_back(kBars[std::clamp(static_cast<int>(eighths) - 8 * row, 0, 8)]);
    }
    text += joined(cells);
  }
  return text;
}

}  // namespace

std::string histogram_text(const Histogram& histogram, double point, double low, double high) {
  constexpr double kMargin = 20;  // columns that an interval may add on each side
  const auto bins = static_cast<double>(histogram.counts.size());
  const double step = (histogram.high - histogram.low) / bins;
  const auto place = [&](double value) {
    const double bin = std::floor((value - histogram.low) / step);
    return static_cast<int>(std::clamp(std::isnan(bin) ? 0 : bin, -kMargin, bins - 1 + kMargin));
  };
  const auto is_shown = [&](double value) {
    return std::abs(value - histogram.low - step * bins / 2) < step * (bins / 2 + kMargin);
  };
  const auto extent = [&](double value) { return std::isfinite(value) ? place(value) : 0; };
  const int first = std::min({0, extent(low), extent(point)});
  const int last = std::max({static_cast<int>(bins) - 1, extent(high), extent(point)});
  const size_t width = last - first + 1;

  Cells marks(width, " ");
  if (!std::isnan(low) && !std::isnan(high)) {
    const int from = std::clamp(place(low), first, last) - first;
    const int to = std::max(from, std::clamp(place(high), first, last) - first);
    std::fill(&marks[from], &marks[to], "─");
    marks[from] = is_shown(low) ? "├" : "←";
    marks[to] = is_shown(high) ? "┤" : "→";
  }
  marks[std::clamp(place(point), first, last) - first] =
      is_shown(point) ? "●" : (point < histogram.low ? "←" : "→");
  const std::string left = rounded(histogram.low + first * step, step);
  const std::string right = rounded(histogram.low + (last + 1) * step, step);
  const size_t gap = std::max(width, left.size() + right.size() + 1) - left.size() - right.size();
  return bars(histogram.counts, -first) + joined(marks) +
         joined({left, std::string(gap, ' '), right});
}

}  // namespace restrap
