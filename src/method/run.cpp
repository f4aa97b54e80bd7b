#include "method/run.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "engine/distribute.hpp"
#include "engine/gpu/device/gpu.hpp"
#include "restrap/internal/fail.hpp"

#include "base/support/text.hpp"

namespace restrap {
Run::Run(std::string_view verb, Settings checked, std::function<void(double)> show_progress,
         std::stop_token stop)
    : settings(std::move(checked)),
      progress(std::move(show_progress), std::move(stop)),
      gpu(settings.wants_gpu ? gpu_opener()() : nullptr),
      workers(settings.threads, progress, gpu.get()),
      record{std::string(version()), std::string(verb), settings.seed, settings.resamples} {
  claim_role(progress);

  // A model is fitted before any loop of resamples. Other jobs may outlive the thread that made
  // them.
  if (verb == "regress" || verb == "cv") checkpoints_.emplace(progress);
}

void Run::add_results(const std::vector<size_t>& rows, const Task& task) {
  const size_t first = record.results.size();
  record.results.resize(first + rows.size());
  std::vector<Warnings> warnings(rows.size());
  const size_t all_rows = std::accumulate(rows.begin(), rows.end(), size_t{0});
  std::vector<size_t> small;
  for (size_t index = 0; index < rows.size(); ++index) {
    if (!gpu && rows[index] * 8 * width_of(workers) <= all_rows) {
      small.push_back(index);
    } else {
      task(index, workers, record.results[first + index], warnings[index]);
    }
  }
  distribute_nested(workers, small.size(), [&](size_t i) {
    task(small[i], workers.alone(), record.results[first + small[i]], warnings[small[i]]);
  });
  for (const Warnings& some : warnings) {
    record.warnings.insert(record.warnings.end(), some.begin(), some.end());
  }
}

void Run::forget_seed() {
  if (!settings.seed_is_stated) record.seed.reset();
}

void Run::note(const std::vector<std::string>& notes) {
  for (const std::string& text : notes) {
    if (std::ranges::find(record.notes, text) == record.notes.end()) record.notes.push_back(text);
  }
}

Record Run::finish() {
  constexpr size_t kMostShown = 4;
  std::map<std::string, size_t> seen;
  Warnings kept;
  for (Warning& warning : record.warnings) {
    const auto same = [&](const Warning& other) { return other.message == warning.message; };
    if (std::ranges::any_of(kept, same)) continue;
    if (++seen[warning.code] <= kMostShown) kept.push_back(std::move(warning));
  }
  for (const auto& [code, count] : seen) {
    if (count <= kMostShown) continue;
    kept.push_back(
        {code, fmt::format("The same goes for {}.",
                           counted(static_cast<double>(count - kMostShown), "more result"))});
  }
  record.warnings = std::move(kept);
  for (const std::string& work : gpu ? gpu->shortcuts : std::set<std::string>())
    note({fmt::format("The CPU did {}, by a shortcut that leaves the GPU nothing to do.", work)});
  for (Warning& warning : record.warnings)
    warning.message = with_options_spelled(warning.text = std::move(warning.message));
  for (std::string& text : record.notes) text = with_options_spelled(text);
  for (Result& result : record.results) {
    for (Interval& interval : result.intervals)
      interval.reason = with_options_spelled(interval.reason);
  }
  return std::move(record);
}

std::string subject_of(const Result& result) {
  if (!result.groups.empty()) {
    return fmt::format("{}, {} against {}", printable(result.formula),
                       in_quotes(result.groups[1].label), in_quotes(result.groups[0].label));
  }
  return printable(result.formula) + (result.group ? " in group " + in_quotes(*result.group) : "");
}

std::string methods_ending(const Record& record) {
  std::string interval;
  if (!record.results.empty() && !record.results[0].intervals.empty()) {
    const Interval& first = record.results[0].intervals[0];
    interval =
        fmt::format(", with a {:.6g}% {} confidence interval", 100 * first.level, first.method);
    if (first.low_error > 0 || first.high_error > 0) {
      interval +=
          fmt::format(" from {} resamples", with_commas(static_cast<double>(record.resamples)));
    }
  }
  return fmt::format("{} (restrap {}, seed {}).", interval, record.version,
                     record.seed.value_or(0));
}

const Interval& Result::interval(std::string_view asked_for) const {
  const auto found = std::ranges::find(intervals, asked_for, &Interval::name);
  if (found == intervals.end()) fail("The result has no {} interval.", in_quotes(asked_for));
  return *found;
}

std::string_view version() { return RESTRAP_VERSION; }

}  // namespace restrap
