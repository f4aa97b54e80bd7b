#include <fmt/core.h>

#include "restrap/verbs.hpp"
#include "support/text.hpp"
#include "verb/each_group.hpp"
#include "verb/estimation.hpp"

namespace restrap {

Record ci(const Data& data, const Statistics& statistics, const Options& options) {
  Job job("ci", options, statistics);
  const Study study(data, statistics, job);
  for_each_group(
      study, job, [&](size_t rows) { return estimation_work(rows, job.settings); },
      [&](const GroupTask& task) {
        Estimation estimation(task.plan, subject_for(task.definition), job.key_of(task.group.level),
                              job.settings, options.independent, task.workers);
        estimation.report(options.keep_replicates, task.result, task.warnings);
        task.result.design = describe(estimation.leading().plan());
      });
  const Result& first = job.record.results[0];
  job.record.methods = fmt::format("{} was estimated from {}{}", printable(first.formula),
                                   first.design, methods_ending(job.record));
  return job.finish();
}

}  // namespace restrap
