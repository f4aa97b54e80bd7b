#pragma once

#include "restrap/learner.hpp"
#include "verb/validator/splittings.hpp"

namespace restrap {

/// The metric of that name, as --metric gives it.
const Metric& metric_named(std::string_view name);

/// One model in a cross-validation.
struct Candidate {
  std::string formula;
  std::string model;
  Learner::Predicts predicts;
  /// Its predictor of this response, which it borrows.
  std::function<Predictor(const Response&)> predictor;
  bool is_random = false;
};

/// What tells this candidate from the others.
std::string label_of(const Candidate& candidate, std::span<const Candidate> all);

/// Judges models of one response on the same splits, and fills the job's record.
class Validator {
 public:
  Validator(const ModelData& data, bool has_classes, Job& job, std::span<const Split> given = {});

  const Response& response() const { return response_; }
  const Grouping& grouping() const { return splittings_.grouping; }

  /// `pipeline` says, for the methods sentence, what else each training set decided.
  Record run(std::span<const Candidate> candidates, std::string_view pipeline = {});

 private:
  /// One splitting, and what all candidates share on it.
  struct Stage {
    const Splitting& splitting;
    ValidationRun trial;
    Vector baselines;
    size_t first_pass;
  };

  void choose_metrics(std::span<const Candidate> candidates);
  void check_metric(const Metric& metric, std::span<const Candidate> candidates) const;
  void check_requests(size_t candidates) const;
  std::vector<Stage> set_stages(size_t candidates);
  std::vector<Result> judge(const Candidate& candidate, const Predictor& predictor,
                            const Stage& stage, bool is_compared);
  void add_corrected_interval(const Metric& metric, const Stage& stage,
                              std::span<const double> evidence, Result& result) const;
  void add_nested_intervals(const Predictor& predictor, const Stage& stage,
                            std::span<Result> results) const;
  void add_permutation_tests(const Candidate& candidate, const Stage& stage,
                             std::span<Result> results) const;
  void add_comparisons(std::span<const Stage> stages, std::span<const Candidate> candidates);
  void label_results(std::span<const Candidate> candidates, bool names_schemes);
  void explain(std::span<const Stage> stages, std::span<const Candidate> candidates,
               std::string_view pipeline);

  const ModelData& data_;
  Job& job_;
  Splittings splittings_;
  HeldOut held_out_;
  Response response_;
  std::vector<const Metric*> metrics_;
  std::vector<Vector> evidence_;  ///< of each result, if there are models to compare
};

}  // namespace restrap
