#include <fmt/format.h>

#include "base/support/text.hpp"
#include "method/test_record.hpp"
#include "restrap/verbs.hpp"
#include "verb/each_group.hpp"

namespace restrap {

Record test(const Data& data, const Statistics& statistics, const Options& options) {
  Job job("test", options, statistics);
  const TestSettings settings = test_settings_of(options, job.settings);
  const Study study(data, statistics, job);
  analyse_each_group(study, &settings, job);
  Record& record = job.record;
  for (const Result& result : record.results) {
    if (!result.test || !record.methods.empty()) continue;
    record.methods =
        fmt::format("{} {} was tested against {:.10g} by {}{}", printable(result.formula),
                    result.group ? "in each group" : "(" + result.design + ")", result.test->null,
                    test_phrase(*result.test), methods_ending(record));
  }
  return job.finish();
}

}  // namespace restrap
