#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/support/text.hpp"

namespace restrap {

/// One row of a file as cells of text, without the spaces around them.
class TextRow {
 public:
  uint32_t line = 0;          ///< on which it starts
  uint32_t blanks_above = 0;  ///< blank lines that stand for missing values
  bool is_broken = false;     ///< text follows a closing quote, so its cells are not to be trusted

  size_t size() const { return ends_.size(); }
  /// Empty beyond the last cell.
  std::string_view operator[](size_t index) const {
    if (index >= size()) return {};
    const uint32_t begin = index == 0 ? 0 : ends_[index - 1];
    return {text_.data() + begin, ends_[index] - begin};
  }
  /// The cells end to end.
  std::string_view text() const { return {text_.data(), used_}; }
  bool is_blank() const { return used_ == 0; }
  /// The number of cells up to the last that is not empty.
  size_t extent() const {
    return is_blank() ? 0 : std::ranges::lower_bound(ends_, used_) - ends_.begin() + 1;
  }
  /// The cells that are not empty, in quotes and cut short, for a message.
  std::string shown() const {
    std::string cells;
    for (size_t index = 0; index < size() && cells.size() < 100; ++index) {
      if (!(*this)[index].empty()) cells.append(cells.empty() ? "" : " ").append((*this)[index]);
    }
    return in_quotes(cells);
  }

  void add(std::string_view cell) {
    cell = trimmed(cell);
    if (used_ + cell.size() > text_.size()) text_.resize(2 * (used_ + cell.size()));
    std::ranges::copy(cell, text_.data() + used_);
    used_ += cell.size();
    ends_.push_back(used_);
  }
  void swap(TextRow& other) noexcept {
    std::swap(line, other.line);
    std::swap(blanks_above, other.blanks_above);
    std::swap(is_broken, other.is_broken);
    std::swap(used_, other.used_);
    text_.swap(other.text_);
    ends_.swap(other.ends_);
  }
  void clear() {
    used_ = 0;
    ends_.clear();
    is_broken = false;
  }

 private:
  std::vector<char> text_;
  uint32_t used_ = 0;
  std::vector<uint32_t> ends_;
};

}  // namespace restrap
