#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/support/lazy.hpp"
#include "data/table/table.hpp"

namespace restrap {

/// A column that the request did not name, but that may explain a pattern in those that it did.
/// Nothing is converted until it is asked for, and nothing here is ever an error.
class OtherColumn {
 public:
  static constexpr size_t kHeadRows = 1000;
  /// Gives that many of the first rows as labels and, if asked, as numbers, or nothing if it
  /// cannot.
  using Reader = std::function<std::optional<TableColumn>(size_t rows, bool with_numbers)>;

  /// Gives a number for each row, the same for equal cells, or none if that is no quicker.
  using Fingerprints = std::function<std::vector<double>()>;

  OtherColumn(std::string heading, size_t rows, Reader read, Fingerprints fingerprints);

  std::string name;
  /// The first `kHeadRows` rows as numbers and as labels. It has no rows if they cannot be read.
  const TableColumn& head() const;
  /// The labels of all the rows, or null if they were not kept. It costs a pass over them.
  const Labels* whole() const;
  /// Whether no cell repeats, if that can be told without `whole`.
  bool is_surely_distinct() const;
  /// Whether the caller's type for it is a date or a time. Never so in a file.
  bool is_dated() const { return head().is_dated; }

 private:
  struct Views {
    Lazy<TableColumn> head;
    Lazy<std::optional<TableColumn>> whole;
  };

  size_t rows_;
  Reader read_;
  Fingerprints fingerprints_;
  std::shared_ptr<const Views> views_ = std::make_shared<Views>();
};

/// The places among `names` of the columns to offer as others.
std::vector<size_t> places_of_others(std::span<const std::string> names, const Request& request);

}  // namespace restrap
