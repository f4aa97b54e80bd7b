#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "procedure/hypotheses.hpp"
#include "verb/study.hpp"

namespace restrap {

/// One group of a comparison, and where it came from.
struct Side {
  std::string label;
  const Study* study;
  const Definition* definition;
  Group group;
};

/// Two groups, put in the form that their design calls for.
struct Comparison {
  enum class Kind : uint8_t {
    independent,
    paired,
    joint,  ///< some clusters have rows in both groups, so the two are resampled together
  };

  Kind kind = Kind::independent;
  std::vector<Arm> arms;         ///< the reference, then the other; when paired, row for row
  std::optional<Sample> shared;  ///< paired: both arms' columns. Joint: the columns and two masks

  /// The effect of the statistic, as a plan to resample.
  std::shared_ptr<const Plan> plan(const Definition& definition, Effect effect) const;
};

/// Numbers strata alike in every group, by their labels.
class StratumNumbers {
 public:
  explicit StratumNumbers(const Options& options) : options_(options) {}
  Arm arm_of(const Side& side);

 private:
  const Options& options_;
  std::map<std::vector<std::string>, uint32_t> numbers_;
};

/// Matches pairs, with a warning for rows that have no partner, and finds shared clusters.
Comparison match(const Side& reference, const Side& other, Job& job, Warnings& warnings);

/// The groups as arms whose strata are the ids that all of them have, to permute within each id.
std::vector<Arm> complete_blocks(std::span<const Side> sides, const std::string& id_column);

Subject subject_for(const Definition& definition, Effect effect);

}  // namespace restrap
