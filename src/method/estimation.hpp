#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "method/policy/recipes.hpp"
#include "method/run.hpp"

namespace restrap {

/// How one result is to be worked out.
struct Inquiry {
  const Question& question;
  const Settings& settings;
  Wishes wishes;
  ListingOf listing;
  Key key;
  const Workers& workers;
  bool is_partitioned = false;
};

/// The diagnoses, intervals and standard error of one result, in the units of its reduction.
class Estimation {
 public:
  explicit Estimation(const Inquiry& inquiry);

  const Diagnosis& diagnosis() const { return diagnosis_; }
  /// Under the design that auto uses.
  const Facts& facts();
  /// The bootstrap behind the first interval, which for auto may be of blocks that nobody asked
  /// for.
  Bootstrap& leading();
  /// The bootstrap that auto uses.
  Bootstrap& for_auto();

  const Choice& automatic();
  /// The interval of that name, auto included.
  Choice interval(const std::string& name);

  /// Supplies the limits that auto may take from the test.
  void set_test_limits(std::function<Limits()> limits) { of_test_ = std::move(limits); }
  /// Supplies the interval named inversion, which is otherwise skipped or refused.
  void set_inversion(Limits limits) { inversion_ = std::move(limits); }

  /// Fills in the result's standard error, bias, intervals and replicates.
  void report(Result& result, Warnings& warnings);

 private:
  void warn_of_diagnosis(const Result& result, Warnings& warnings);

  const Inquiry& inquiry_;
  const Settings& settings_;
  Bootstrap stated_;
  Diagnosis diagnosis_;
  std::optional<Bootstrap> blocked_;
  std::optional<Facts> facts_;
  std::optional<Choice> automatic_;
  std::function<Limits()> of_test_;
  Limits inversion_;
};

/// What the settings ask of an interval, with nothing asked of a test.
Wishes wishes_of(const Settings& settings);

/// Gives the plan's blocks their estimated length, if the settings leave that open.
std::shared_ptr<const Plan> with_fitted_blocks(std::shared_ptr<const Plan> plan,
                                               const Settings& settings, Progress& progress);

/// The work of estimating over this many rows, for the progress report.
double estimation_work(size_t rows, const Settings& settings);

/// What is resampled, in words.
std::string describe(const Plan& plan, std::string_view row_noun = "row");

}  // namespace restrap
