#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <sstream>

#include "base/support/text.hpp"
#include "report/digits.hpp"
#include "report/models.hpp"
#include "report/phrases.hpp"
#include "report/text/text_layout.hpp"

namespace restrap {
namespace {

constexpr size_t kMostFoldsListed = 12;

std::string score_text(double score) { return significant(score, 4); }

// The table without the columns that are empty below the heading, or that say the same all the way
// down and are among the first `labels`.
std::string compact(TextRows rows, size_t labels) {
  for (auto& row : rows) row.resize(rows[0].size());
  for (size_t column = rows[0].size(); column-- > 0;) {
    const std::string same = column < labels ? rows[1][column] : "";
    if (std::any_of(rows.begin() + 1, rows.end(),
                    [&](const auto& row) { return row[column] != same; }))
      continue;
    for (auto& row : rows) row.erase(row.begin() + static_cast<ptrdiff_t>(column));
  }
  return aligned(rows, 2);
}

std::string test_text(const Result& result) {
  return result.test ? p_text(result.test->p, result.test->p_error) : "";
}

// Each further interval takes a row of its own, in the same two columns.
void add_intervals(const Result& result, const std::function<std::string(const Interval&)>& method,
                   TextRows& rows) {
  const size_t column = rows.back().size();
  for (const Interval& interval : result.intervals) {
    if (&interval != result.intervals.data()) rows.emplace_back(column);
    rows.back().insert(rows.back().end(), {interval_text(interval, result), method(interval)});
  }
  rows.back().resize(column + 2);
}

std::string cv_method(const Interval& interval) {
  return interval.name == "nested" ? "nested" : "approximate";
}

std::vector<std::string> labels_of(const Result& result) {
  return {printable(result.formula), printable(result.validation->model), result.validation->scheme,
          result.name};
}

// A cell for each, or one that sums them up.
std::vector<std::string> fold_scores(const Validation& validation) {
  if (validation.scheme.starts_with("leave-one-out")) return {};
  std::vector<double> scores = validation.folds;
  std::erase_if(scores, [](double x) { return std::isnan(x); });
  if (scores.empty()) return {};
  if (validation.folds.size() > kMostFoldsListed) {
    const auto [least, most] = std::ranges::minmax(scores);
    return {fmt::format("least {}, most {}, in {}", significant(least, 3), significant(most, 3),
                        counted(static_cast<double>(scores.size()), "fold"))};
  }
  std::vector<std::string> cells;
  for (const double score : validation.folds) {
    cells.push_back(std::isnan(score) ? "-" : significant(score, 3));
  }
  return cells;
}

// Lists of scores line up with each other, `each_line` at most, and summaries follow them.
std::string fold_tables(const Record& record, size_t each_line) {
  std::array<TextRows, 2> tables;
  for (const Result& result : record.results) {
    if (!result.effect.empty()) continue;
    const std::vector<std::string> cells = fold_scores(*result.validation);
    TextRows& rows = tables[cells.size() > 1 ? 0 : 1];
    for (size_t i = 0; i < cells.size(); ++i) {
      if (i % each_line == 0) {
        rows.push_back({i == 0 ? result.name : ""});
        if (result.group) append(rows, {i == 0 ? printable(*result.group) : ""});
      }
      append(rows, {cells[i]});
    }
  }
  return aligned(tables[0], 2) + aligned(tables[1], 2);
}

std::string folds_text(const Record& record) {
  std::string tables = fold_tables(record, kMostFoldsListed);
  if (tables.empty()) return "";
  std::istringstream lines(tables);
  for (std::string line; std::getline(lines, line);) {
    if (line.size() > kPageWidth) tables = fold_tables(record, 5);
  }
  return "\nEach fold's score. Folds share training rows, so their spread is not an interval.\n\n" +
         tables;
}

std::string cv_heading(std::span<const Result> results) {
  std::string text;
  for (size_t part = 0; part < 3; ++part) {
    const std::string label = labels_of(results[0])[part];
    const auto agrees = [&](const Result& other) { return labels_of(other)[part] == label; };
    if (std::ranges::all_of(results, agrees)) text += label + ", ";
  }
  return text + results[0].design + "\n\n";
}

std::string comparisons_text(const Record& record) {
  TextRows rows = {{"model", "metric", "difference", "p", interval_heading(record.results), ""}};
  for (const Result& result : record.results) {
    if (result.effect.empty()) continue;
    rows.push_back({printable(*result.group), result.name, estimate_text(result, result.estimate),
                    test_text(result)});
    add_intervals(result, cv_method, rows);
  }
  if (rows.size() == 1) return "";
  return "\nThe corrected t-test, on the mean difference over the folds:\n\n" +
         compact(std::move(rows), 0);
}

}  // namespace

std::string cv_text(const Record& record) {
  TextRows rows = {{"formula", "model", "folds", "metric", "held out", "training", "no features",
                    "shuffled p", interval_heading(record.results), ""}};
  for (const Result& result : record.results) {
    if (!result.effect.empty()) continue;
    const Validation& validation = *result.validation;
    rows.push_back(labels_of(result));
    rows.back().insert(rows.back().end(),
                       {score_text(result.estimate), score_text(validation.training),
                        score_text(validation.baseline), test_text(result)});
    add_intervals(result, cv_method, rows);
  }
  // A row that only continues the intervals repeats the labels, so that equal ones can be dropped.
  for (size_t row = 2; row < rows.size(); ++row) {
    if (rows[row][3].empty()) std::copy_n(rows[row - 1].begin(), 3, rows[row].begin());
  }
  return cv_heading(record.results) + compact(std::move(rows), 3) +
         "\nTraining: a fit to all rows, on those rows. No features: the mean or commonest "
         "class.\n" +
         folds_text(record) + comparisons_text(record);
}

std::string regress_text(const Record& record) {
  TextRows rows = {{"coefficient", "estimate", "se", "p", "classical p",
                    interval_heading(record.results), "method"}};
  const auto method = [](const Interval& interval) {
    return interval.name == "auto" ? interval.method : interval.name;
  };
  for (const Result& result : record.results) {
    rows.push_back({printable(result.name), estimate_text(result, result.estimate),
                    se_text(result, record.resamples), test_text(result),
                    p_text(result.classical->p)});
    add_intervals(result, method, rows);
  }
  return record.results[0].design + "\n\n" + compact(std::move(rows), 0);
}

}  // namespace restrap
