#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "procedure/automatic.hpp"
#include "verb/job.hpp"

namespace restrap {

/// The intervals, standard error and diagnoses of one statistic, under the job's settings.
class Estimation {
 public:
  Estimation(std::shared_ptr<const Plan> plan, const Subject& subject, const Key& key,
             const Settings& settings, bool independent, const Workers& workers);

  double estimate() const { return stated_.estimate(); }
  const Diagnosis& diagnosis() const { return diagnosis_; }
  /// The bootstrap behind the first interval, which for auto may be of blocks that nobody asked
  /// for.
  Bootstrap& leading();

  /// The bootstrap that auto uses.
  Bootstrap& for_auto();

  Choice automatic();
  /// The interval of that name, auto included.
  Choice interval(const std::string& name);

  /// Supplies the interval named inversion, which is otherwise skipped or refused.
  void set_inversion(Limits limits) { inversion_ = std::move(limits); }
  bool asks_for(std::string_view name) const;

  /// Fills in the result's standard error, bias, intervals and replicates.
  void report(bool keep_replicates, Result& result, Warnings& warnings);

 private:
  bool found_dependence() const { return diagnosis_.dependence != Dependence::none; }

  Subject subject_;
  const Settings& settings_;
  Bootstrap stated_;
  Diagnosis diagnosis_;
  std::optional<Bootstrap> blocked_;
  std::optional<Choice> automatic_;
  Limits inversion_;
};

/// Gives the plan's blocks their estimated length, if the settings leave that open.
std::shared_ptr<const Plan> with_fitted_blocks(std::shared_ptr<const Plan> plan,
                                               const Settings& settings, Progress& progress);

/// The work of estimating over this many rows, for the progress report.
double estimation_work(size_t rows, const Settings& settings);

/// What is resampled, in words.
std::string describe(const Plan& plan, std::string_view row_noun = "row");

Histogram histogram_of(const Distribution& replicates);

}  // namespace restrap
