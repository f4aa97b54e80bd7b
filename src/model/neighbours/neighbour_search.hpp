#pragma once

#include "model/neighbours/point_tree.hpp"
#include "model/pipeline.hpp"

namespace restrap {

/// Some rows at one point, and the sum of their responses.
struct Tally {
  double rows = 0;
  double sum = 0;
};

/// The test rows of some folds, and what each fold trains on.
struct NeighbourTask {
  /// The test rows of one fold at one point, which get the same prediction.
  struct Query {
    Row point;
    Row fold;
    Tally own;
  };
  /// The least and the most by which a fold's scale multiplies a distance in the tree's.
  struct Stretch {
    double least;
    double most;
  };

  std::vector<Tally> known{};       ///< of each point
  std::vector<Row> known_before{};  ///< how many earlier points have known rows
  bool holds_out;  ///< whether a fold's test rows are among those, and must be left out
  Matrix weights;  ///< for each fold, those of the columns' squares
  std::vector<int32_t> hidden_from{};  ///< of each point, as in PointLeaf
  std::vector<Stretch> stretches{};    ///< of each fold
  std::vector<Query> queries{};        ///< by point, and then by fold
  std::vector<size_t> first_query{};   ///< of each point, and one past the end
};

/// Finds the nearest rows for kProbes queries at once. The tree's rounded distances only rule
/// points out; those that are left are measured in full, on the scale of the query's own fold.
class NeighbourSearch {
 public:
  NeighbourSearch(const Problem& problem, const PointTree& tree, const NeighbourTask& task);

  /// `out` has a place for each of the task's queries.
  void predict(Range queries, Predicted out);

 private:
  struct Candidate {
    float square;
    Row point;
  };
  struct Near {
    double distance;
    Row point;
    Tally tally;
  };

  void start(size_t lane, const NeighbourTask::Query& query);
  void scan(size_t leaf, bool is_home);
  Tally training_at(size_t point, Row fold) const;
  void measure_candidates(std::span<const NeighbourTask::Query> group);
  void decide(std::span<Near> nearest, double rounding, size_t place, Predicted out);

  const Problem& problem_;
  const PointTree& tree_;
  const NeighbourTask& task_;
  double wanted_;
  Probes probes_;
  LeafDistances distances_;
  std::array<std::vector<Candidate>, kProbes> candidates_;
  std::array<double, kProbes> roundings_{};  ///< of a distance, from that of the typed values
  std::array<std::vector<Near>, kProbes> nearest_;
  Vector votes_;
};

}  // namespace restrap
