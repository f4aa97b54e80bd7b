#pragma once

#include <span>
#include <vector>

#include "data/response.hpp"
#include "design/schemes/draws.hpp"

namespace restrap {

/// What the design says of each row. Each may be empty.
struct Grouping {
  std::vector<Row> units{};   ///< rows of one unit stay together; with times, units rise with time
  std::vector<Row> strata{};  ///< folds share out the units of each; they rise with the units
  bool is_time = false;
  size_t gap = 0;  ///< units left out between training and test, in time

  Row unit_of(Row row) const { return units.empty() ? row : units[row]; }
  Row stratum_of(Row row) const { return strata.empty() ? 0 : strata[row]; }
};

/// Runs that follow one another from 0. While each is of length 1 they take no memory, since there
/// may be a unit and a fold for every row.
class Runs {
 public:
  Runs() = default;
  static Runs singles(size_t count);

  size_t size() const { return size_; }
  bool are_singles() const { return ends_.empty(); }
  Range operator[](size_t run) const {
    return are_singles() ? Range{run, run + 1} : Range{run == 0 ? 0 : ends_[run - 1], ends_[run]};
  }
  void add(size_t length);

 private:
  size_t size_ = 0;
  std::vector<size_t> ends_;
};

/// Some rows, listed unit by unit in the units' order. Copies of a row are in one unit.
struct Units {
  Units(std::vector<Row> listed, const Grouping& grouping);

  size_t size() const { return ranges.size(); }
  std::span<const Row> operator[](size_t unit) const { return ranges[unit].of(std::span(rows)); }

  std::vector<Row> rows;
  Runs ranges;
};

/// One pass of training and testing.
struct Round {
  enum class Training : uint8_t {
    rest,   ///< all of `rows` but the fold
    first,  ///< the fold's entry of `train_ends` says how many of `rows`
    all,    ///< all of `rows`, the fold included
  };

  Training training = Training::rest;
  std::vector<Row> rows{};
  std::vector<Row> held{};  ///< the test rows, fold after fold
  Runs folds{};             ///< of `held`
  std::vector<size_t> train_ends{};

  std::span<const Row> test(size_t fold) const { return folds[fold].of(std::span(held)); }
  std::vector<Row> train(size_t fold) const;
  size_t train_size(size_t fold) const;
  /// Adds a fold of these rows together.
  void add_fold(std::span<const Row> some, std::span<const Row> more = {});
};

/// Fisher and Yates's shuffle.
void shuffle_rows(std::span<Row> rows, Generator& random);

/// Runs of units in their order. The first folds take any that are left over.
Round contiguous_folds(const Units& units, size_t count);

/// Shuffled units, dealt out so that each fold gets its share of every stratum and class.
Round shuffled_folds(const Units& units, size_t count, const Grouping& grouping,
                     const Response& response, Generator random);

/// How many folds `forward_folds` can make of these many times.
size_t most_forward_folds(size_t times, size_t gap);
/// The last count/(count + 1) of the times in equal runs, each trained on the times before its gap.
Round forward_folds(const Units& times, size_t count, size_t gap);

/// Trains on a bootstrap resample of the units of each stratum, and tests on those that it missed.
Round out_of_bag(const Units& units, const Grouping& grouping, Randomness random);

/// Trains and tests on all of this many rows.
Round training_round(size_t rows);

/// The response with its values shuffled among the units of each stratum, if each unit has one
/// value, and otherwise within each unit.
Response shuffled_response(const Response& response, const Units& units, const Grouping& grouping,
                           Generator random);

}  // namespace restrap
