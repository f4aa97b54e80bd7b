#include <fmt/format.h>

#include "base/support/text.hpp"
#include "restrap/verbs.hpp"
#include "verb/each_group.hpp"

namespace restrap {

Record ci(const Data& data, const Statistics& statistics, const Options& options) {
  Job job("ci", options, statistics);
  const Study study(data, statistics, job);
  analyse_each_group(study, nullptr, job);
  const Result& first = job.record.results[0];
  job.record.methods = fmt::format("{} was estimated from {}{}", printable(first.formula),
                                   first.design, methods_ending(job.record));
  return job.finish();
}

}  // namespace restrap
