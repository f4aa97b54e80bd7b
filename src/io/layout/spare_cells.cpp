#include "io/layout/spare_cells.hpp"

#include <algorithm>

namespace restrap {

void SpareCells::watch(size_t cell, std::string name, bool keeps_whole,
                       const ColumnBuilder& builder) {
  spares_.push_back(std::make_shared<Spare>(Spare{cell, std::move(name), keeps_whole, builder}));
  growing_.push_back(spares_.back().get());
}

void SpareCells::choose_whole_columns() {
  constexpr size_t kMostInRuns = 8;
  size_t in_runs = 0;
  for (Spare* spare : growing_) {
    const size_t changes = spare->runs.size() - 1;
    if (spare->is_whole || 2 * changes >= OtherColumn::kHeadRows) continue;
    spare->is_whole = in_runs++ < kMostInRuns;
  }
  std::erase_if(growing_, [](const Spare* spare) { return !spare->is_whole; });
  const size_t heads = expected_rows_ / OtherColumn::kHeadRows;
  for (Spare* spare : growing_) {
    spare->text.reserve(spare->text.size() * heads);
    spare->runs.reserve(spare->runs.size() * heads);
  }
}

void SpareCells::fill_down(size_t cell, size_t row, size_t end) {
  const auto found =
      std::ranges::lower_bound(spares_, cell, {}, [](const auto& spare) { return spare->cell; });
  if (found == spares_.end() || (*found)->cell != cell) return;
  auto& merges = (*found)->merges;
  if (merges.empty() || merges.back().second <= row) merges.emplace_back(row, end);
}

std::vector<OtherColumn> SpareCells::finish() const {
  std::vector<OtherColumn> others;
  for (const std::shared_ptr<Spare>& spare : spares_) {
    others.emplace_back(
        spare->name, rows_,
        [spare](size_t rows, bool with_numbers) { return spare->read(rows, with_numbers); },
        [spare] { return spare->hashes_of_runs(); });
  }
  return others;
}

std::vector<double> SpareCells::Spare::hashes_of_runs() const {
  std::vector<double> hashes(merges.empty() ? runs.size() : 0);
  std::string_view rest = text;
  for (size_t run = 0; run < hashes.size(); ++run) {
    const size_t hash = std::hash<std::string_view>()(rest.substr(0, runs[run].bytes));
    hashes[run] = static_cast<double>(static_cast<int64_t>(hash));
    rest.remove_prefix(runs[run].bytes);
  }
  return hashes;
}

std::optional<TableColumn> SpareCells::Spare::read(size_t rows, bool with_numbers) const {
  if (rows > OtherColumn::kHeadRows && !is_whole) return std::nullopt;
  ColumnBuilder filled = builder;
  filled.wants_labels = true;
  filled.wants_numbers = with_numbers;
  filled.reserve(rows);
  std::string_view rest = text;
  size_t row = 0;
  for (auto run = runs.begin(); row < rows; ++run) {
    filled.add(rest.substr(0, run->bytes));
    rest.remove_prefix(run->bytes);
    const size_t first = row++;
    for (; row < std::min(rows, first + run->rows); ++row) filled.repeat(first);
  }
  for (const auto& [first, end] : merges) {
    if (first < rows) filled.fill_down(first, std::min(end, rows));
  }
  std::vector<std::string> unsaid;
  return filled.finish(name, unsaid);
}

}  // namespace restrap
