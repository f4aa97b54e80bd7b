#include "statistic/leaves/callback_leaf.hpp"

namespace restrap {

double CallbackLeaf::value(const Draw& draw) const {
  const std::vector<Row> rows = draw.rows_in_order();
  double result = kNaN;
  Queue queue(*this);
  queue.start(rows.size(), result);
  queue.append(rows);
  queue.flush();
  return result;
}

bool CallbackLeaf::recompute_together(const Draw& draw, Progress& progress,
                                      std::span<double> out) const {
  if (draw.design->clustered()) return false;
  Draw unordered = draw;
  unordered.segments.clear();
  const std::vector<Row> rows = unordered.rows_in_order();
  Queue queue(*this);
  for (size_t at = 0; at < rows.size(); ++at) {
    if (at > 0 && rows[at] == rows[at - 1]) continue;
    progress.poll();
    queue.start(rows.size() - 1, out[rows[at]]);
    queue.append(std::span(rows).first(at));
    queue.append(std::span(rows).subspan(at + 1));
  }
  queue.flush();
  return true;
}

void CallbackLeaf::Queue::start(size_t rows, double& value) {
  constexpr size_t kMostCells = size_t{1} << 16U;
  // A plain function gains nothing by waiting, and a stop is noticed only between flushes.
  const bool is_plain = leaf_->function_.target<OneAtATime>() != nullptr;
  if (is_plain || rows != rows_ || (filled_ + rows) * cells_.size() > kMostCells) flush();
  rows_ = rows;
  targets_.push_back(&value);
  for (std::vector<double>& cells : cells_) {
    if (cells.size() < filled_ + rows) cells.resize(filled_ + rows);
  }
}

void CallbackLeaf::Queue::append(std::span<const Row> rows, size_t first) {
  for (size_t column = 0; column < cells_.size(); ++column) {
    const double* from = leaf_->columns_[column].data() + first;
    double* to = cells_[column].data() + filled_;
    for (const Row row : rows) *to++ = from[row];
  }
  filled_ += rows.size();
}

void CallbackLeaf::Queue::flush() {
  if (targets_.empty()) return;
  std::vector<std::span<const double>> columns;
  for (const std::vector<double>& cells : cells_) columns.emplace_back(cells.data(), filled_);
  std::vector<double> values(targets_.size(), kNaN);
  leaf_->function_({columns, values.size(), rows_}, values);
  for (size_t i = 0; i < values.size(); ++i) *targets_[i] = values[i];
  targets_.clear();
  filled_ = 0;
}

}  // namespace restrap
