#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "engine/distribute.hpp"
#include "method/run.hpp"

namespace restrap {

/// What simulated data sets gave. They may be added in any order, from any thread.
class SimulationTally {
 public:
  SimulationTally(const Settings& settings, double truth) : settings_(settings), truth_(truth) {}

  void add(const Result& result, const Warnings& warnings);
  double trials() const { return trials_; }
  /// Sends this tally, or adds one that was sent.
  void exchange(Transfer& transfer);
  void report(Result& result);

 private:
  struct Method {
    double below = 0;
    double above = 0;
    std::vector<double> widths;
  };

  const Settings& settings_;
  double truth_;
  std::mutex mutex_;
  double trials_ = 0;
  std::map<std::string, Method> methods_;
  std::map<std::string, double> rejections_;
  std::map<std::string, double> warned_;
};

}  // namespace restrap
