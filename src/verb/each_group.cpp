#include "verb/each_group.hpp"

#include "route/observed.hpp"
#include "verb/cautions.hpp"

namespace restrap {

void for_each_group(const Study& study, Job& job, const std::function<double(size_t rows)>& work,
                    const std::function<void(const GroupTask&)>& complete) {
  job.progress.expect(work(study.table().rows()) * static_cast<double>(study.definitions().size()));
  for (const Definition& definition : study.definitions()) {
    const std::vector<Group> groups = study.groups(definition);
    std::vector<size_t> rows;
    for (const Group& group : groups) rows.push_back(group.layout.design.rows);
    job.add_results(
        rows, [&](size_t index, const Workers& workers, Result& result, Warnings& warnings) {
          const Group& group = groups[index];
          const auto plan = plan_for(definition, group.sample());
          result = result_for(definition, group);
          result.estimate = observe(*plan, false, job.progress).value;
          if (!check_estimable(group.layout.design, groups.size() == 1, result, warnings)) return;
          complete({definition, group, plan, workers, result, warnings});
        });
  }
}

}  // namespace restrap
