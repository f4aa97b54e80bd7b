#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "method/design_text.hpp"

#include "data/table/table.hpp"
#include "design/design.hpp"
#include "restrap/options.hpp"
#include "verb/options/settings.hpp"

namespace restrap {

/// Rows of a table in the order that their design needs.
struct Layout {
  std::vector<Row> rows;  ///< empty if they are all the table's, in its order
  Design design;

  Row table_row(size_t row) const { return rows.empty() ? row : rows[row]; }
  Values pick(const Values& column) const { return rows.empty() ? column : column.at_rows(rows); }
};

/// The columns that the design options name.
class DesignColumns {
 public:
  static void request(const Options& options, Request& request);
  DesignColumns(const Table& table, const Options& options, const Settings& settings);

  void mark_missing(MissingRows& missing) const;
  /// Whether the row is there at all: a count of 0 says that it is not.
  bool is_present(size_t row) const { return counts_.empty() || counts_[row] != 0; }
  /// Whether rows are used as they stand, with no need to list them.
  bool is_plain() const {
    return counts_.empty() && !cluster_ && times_.empty() && strata_.empty();
  }

  /// Sorts the rows into strata, clusters and time order. Blocks get the stated length, or else 1.
  Layout arrange(std::vector<Row> rows) const;
  Layout all_rows() const;
  const Values& times() const { return times_; }
  const Labels* clusters() const { return cluster_; }
  std::span<const Labels* const> strata() const { return strata_; }
  const Table& table() const { return table_; }

  // For a column that no option names. It drops no row: one with no label is a cluster of its own,
  // or lies in a stratum of such rows.
  void set_clusters(const Labels& labels);
  void add_strata(const Labels& labels);

 private:
  const Labels* with_gaps_filled(const Labels& labels, bool each_apart);
  Layout with_scheme(Layout layout) const;
  void gather_clusters(std::vector<Row>& rows) const;

  const Table& table_;
  const Options& options_;
  const Settings& settings_;
  std::vector<const Labels*> strata_;
  const Labels* cluster_ = nullptr;
  std::vector<std::shared_ptr<const Labels>> filled_;
  Values counts_;
  Values times_;
};

/// Sorts rows by a code below `levels`, keeping the order of ties.
void sort_by_code(std::vector<Row>& rows, std::span<const uint32_t> codes, size_t levels);

}  // namespace restrap
