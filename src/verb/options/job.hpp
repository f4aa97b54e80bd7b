#pragma once

#include "method/run.hpp"
#include "restrap/statistic.hpp"
#include "verb/options/settings.hpp"

namespace restrap {

/// A run, with the options that its verb has yet to read.
struct Job : Run {
  Job(std::string_view verb, const Options& given, const Statistics& statistics = {})
      : Run(verb, on_safe_threads(settings_of(verb, given), statistics), given.progress,
            given.stop),
        options(given) {}

  const Options& options;

 private:
  // Nothing says that a caller's function is safe on several threads, unless the caller does.
  static Settings on_safe_threads(Settings checked, const Statistics& statistics) {
    const auto calls_back = [](const Statistic& each) { return each.function() != nullptr; };
    if (checked.threads == 0 && std::ranges::any_of(statistics.list, calls_back))
      checked.threads = 1;
    return checked;
  }
};

}  // namespace restrap
