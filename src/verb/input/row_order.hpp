#pragma once

#include <functional>
#include <optional>
#include <string>

#include "verb/input/layout.hpp"
#include "verb/input/table_clues.hpp"
#include "verb/options/job.hpp"

// What to say of a pattern in the order of the rows, and how else they could be read.
namespace restrap {

/// A design other than the one that was used.
struct Reading {
  enum class Kind : uint8_t { independent, blocks, strata, clusters };
  Kind kind;
  const OtherColumn* column = nullptr;  ///< that explains the pattern
};

/// `rows` are those of the pattern in the table. `is_sampled` says whether a column's levels are
/// better taken as clusters than as strata.
Reading other_reading(const Pattern& pattern, bool used_blocks, const TableClues& clues,
                      const Layout& rows,
                      const std::function<bool(const OtherColumn&)>& is_sampled);

/// A verb's job again, for its first interval under another reading.
class Rereading {
 public:
  /// For a note, it draws fewer resamples wherever all of them would be noticed.
  Rereading(const Reading& reading, Job& original, double cost_of_resample, bool is_for_note);

  Job& job() { return job_; }
  DesignColumns design(const Table& table) const;

  /// The first interval of the result that `analyse` gives, unless the design is refused.
  static std::optional<Interval> interval_of(const std::function<Result()>& analyse);

 private:
  Reading reading_;
  Options options_;
  Job job_;
};

/// Adds one note, or a warning if nothing explains the pattern. `other` is the interval of that
/// reading.
void report_order(const Pattern& pattern, const Reading& reading, const Result& result,
                  const std::optional<Interval>& other, Job& job);

}  // namespace restrap
