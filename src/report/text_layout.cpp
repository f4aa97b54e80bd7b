#include "report/text_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "report/digits.hpp"
#include "support/text.hpp"

namespace restrap {
namespace {

constexpr size_t kPageWidth = 92;

std::string joined(const std::vector<std::string_view>& cells) {
  std::string line = "    ";
  for (const std::string_view cell : cells) line += cell;
  return line.erase(line.find_last_not_of(' ') + 1) + '\n';
}

}  // namespace

std::string aligned(const TextRows& rows, size_t indent) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], text_width(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    text.append(indent, ' ');
    for (size_t i = 0; i < row.size(); ++i) {
      text += row[i];
      if (i + 1 < row.size() && widths[i] > 0) text.append(widths[i] - text_width(row[i]) + 3, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string wrapped(std::string_view text, size_t indent, size_t hanging) {
  std::string lines(indent, ' ');
  size_t column = indent;
  bool is_first = true;
  for (const std::string_view word : split(text, ' ')) {
    const bool fits = is_first || column + 1 + text_width(word) <= kPageWidth;
    if (!is_first) lines += fits ? " " : "\n" + std::string(indent + hanging, ' ');
    column = (fits ? column + 1 : indent + hanging) + text_width(word);
    lines += word;
    is_first = false;
  }
  return lines + '\n';
}

std::string histogram_text(const Histogram& histogram, double point, double low, double high) {
  static constexpr std::array<std::string_view, 9> kBars = {" ", "▁", "▂", "▃", "▄",
                                                            "▅", "▆", "▇", "█"};
  constexpr int kHeight = 3;
  constexpr double kMargin = 20;  // columns that an interval may add on each side
  if (histogram.counts.empty()) return "";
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

  std::string text;
  const auto tallest = static_cast<double>(*std::ranges::max_element(histogram.counts));
  for (int row = kHeight; row-- > 0;) {
    std::vector<std::string_view> cells(width, " ");
    for (size_t bin = 0; bin < histogram.counts.size(); ++bin) {
      const double eighths =
          std::ceil(8 * kHeight * static_cast<double>(histogram.counts[bin]) / tallest);
      cells[bin - first] = kBars[std::clamp(static_cast<int>(eighths) - 8 * row, 0, 8)];
    }
    text += joined(cells);
  }
  std::vector<std::string_view> marks(width, " ");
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
  return text + joined(marks) + joined({left, std::string(gap, ' '), right});
}

}  // namespace restrap
