#include "restrap/verbs.hpp"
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
  return job.finish();
}

}  // namespace restrap
