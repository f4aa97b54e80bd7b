#pragma once

#include <string>
#include <vector>
#include "restrap/internal/partitions.hpp"

#include "data/table/other_columns.hpp"
#include "method/policy/diagnosis.hpp"
#include "restrap/options.hpp"

namespace restrap {

/// Whether it says that the column is a clock, such as year or t.
bool names_time(std::string_view name);

/// What a table says of its rows, besides the columns that a call uses.
class TableClues {
 public:
  /// Has the table keep its other columns, unless the options leave nothing to learn from them.
  static void request(const Options& options, Request& request);

  /// `used` names any of the table's others that the call uses after all.
  TableClues(const Table& table, const Options& options, std::span<const std::string> used);

  const Table& table() const { return table_; }
  std::span<const OtherColumn* const> unused() const { return unused_; }
  /// Empty if the user has vouched for the order of the rows.
  ListingOf listing() const;

  /// Null unless they are cheap to get: the table is short, or the column lies in runs.
  const Labels* labels_at_hand(const OtherColumn& column) const;

 private:
  Listing find_listing() const;
  bool is_in_order_of(std::span<const double> times) const;

  const Table& table_;
  const Options& options_;
  std::vector<const OtherColumn*> unused_;
  Lazy<Listing> listing_;
};

/// Whether the numbers rise by 1 from each row to the next.
bool counts_rows(const TableColumn& column);

}  // namespace restrap
