#include "report/text/text_layout.hpp"

#include <algorithm>

#include "base/support/text.hpp"

namespace restrap {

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

std::string wrapped(std::string_view text, size_t hanging, std::string_view start) {
  std::string lines(start);
  size_t column = text_width(start);
  std::string gap;
  for (const std::string_view word : split(text, ' ')) {
    const bool fits = gap.empty() || column + 1 + text_width(word) <= kPageWidth;
    lines += fits ? gap : "\n" + std::string(hanging, ' ');
    lines += word;
    column = (fits ? column + gap.size() : hanging) + text_width(word);
    gap = " ";
  }
  return lines + '\n';
}

}  // namespace restrap
