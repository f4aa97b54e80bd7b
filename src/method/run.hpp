#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/random/key.hpp"
#include "engine/workers.hpp"
#include "method/settings.hpp"
#include "restrap/record.hpp"

namespace restrap {

/// What one result has to say besides its numbers.
using Warnings = std::vector<Warning>;

/// One call of a verb: its settings, its threads and the record that it fills.
class Run {
 public:
  Run(std::string_view verb, Settings checked, std::function<void(double)> show_progress,
      std::stop_token stop);

  const Settings settings;
  Progress progress;
  const std::shared_ptr<Gpu> gpu;  ///< null unless it was asked for
  const Workers workers;
  Record record;

  /// The random streams of a group's resamples, which all its statistics share.
  Key key_of(size_t group) const { return Key(settings.seed).child(group); }

  /// Appends one result for each entry of `rows`, which says how much work it is. Many small ones
  /// are shared among the threads; otherwise each has all the threads.
  using Task = std::function<void(size_t index, const Workers&, Result&, Warnings&)>;
  void add_results(const std::vector<size_t>& rows, const Task& task);

  /// Says that no number in the record is random.
  void forget_seed();

  /// Adds each note that the record does not have yet.
  void note(const std::vector<std::string>& notes);

  /// The record, with long runs of like warnings cut short.
  Record finish();

 private:
  std::optional<Checkpoints> checkpoints_;
};

/// "mean(x) in group b", to start a message.
std::string subject_of(const Result& result);

/// "..., with a 95% studentized interval from 10,000 resamples (restrap 0.1.0, seed 1)."
std::string methods_ending(const Record& record);

}  // namespace restrap
