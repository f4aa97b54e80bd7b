#include "arguments.hpp"
#include "verb/partition_cells.hpp"
#include "verb/partitioned.hpp"
#include "verb/table_clues.hpp"

namespace restrap::python {
namespace {

// Views of the arrays, which the caller keeps alive.
std::vector<Values> views_of(nb::handle arrays) {
  std::vector<Values> all;
  for (const nb::handle each : arrays)
    all.emplace_back(span_of(nb::cast<Array<const double>>(each, false)));
  return all;
}

std::vector<std::vector<Values>> copies_of(nb::handle groups) {
  std::vector<std::vector<Values>> all;
  for (const nb::handle group : groups) {
    for (Values& column : all.emplace_back(views_of(group)))
      column = std::vector(column.begin(), column.end());
  }
  return all;
}

nb::list read_cells(nb::handle source, const nb::list& formulas, const nb::dict& keywords) {
  Arguments arguments;
  const Data data = arguments.data(source);
  const Statistics statistics = statistics_from(formulas);
  const Options options = arguments.options(keywords);
  nb::list all;
  for (const auto& found : without_gil([&] { return read_partition(data, statistics, options); })) {
    nb::list cells;
    for (const PartitionCell& cell : found.cells) {
      nb::list columns;
      for (const auto& column : cell.arguments) columns.append(numpy_copy(column));
      cells.append(nb::make_tuple(cell.group, nb::tuple(nb::cast(cell.stratum)), columns,
                                  cell.clusters, numpy_copy(cell.cluster_starts)));
    }
    all.append(nb::make_tuple(found.formula, found.unmatched, cells));
  }
  return all;
}

nb::tuple look_over_first(nb::handle source, const nb::list& formulas, const nb::dict& keywords,
                          bool may_take_clusters) {
  Arguments arguments;
  const Data data = arguments.data(source);
  const Statistics statistics = statistics_from(formulas);
  const Options options = arguments.options(keywords);
  const Overview found =
      without_gil([&] { return look_over(data, statistics, options, may_take_clusters); });
  nb::list warnings;
  for (const Warning& warning : found.remarks.warnings)
    warnings.append(nb::make_tuple(warning.code, warning.message));
  return nb::make_tuple(found.is_in_time_order, found.first_level, found.units, found.remarks.notes,
                        warnings);
}

nb::list weights_of_strata(const std::vector<double>& reference, const std::vector<double>& other) {
  std::vector<ByGroup> sizes;
  for (size_t i = 0; i < reference.size(); ++i) sizes.push_back({reference[i], other.at(i)});
  nb::list all;
  for (const ByGroup& weights : stratum_weights(sizes))
    all.append(nb::make_tuple(weights[0], weights[1]));
  return all;
}

nb::object cluster_totals(const PartitionPlan& plan, nb::handle columns, size_t mask,
                          const Array<const int64_t>& starts) {
  const std::vector<Values> arguments = views_of(columns);
  Design design(arguments[0].size());
  for (const size_t start : span_of(starts)) {
    if (design.clustered()) design.clusters.back().end = start;
    design.clusters.push_back({start, design.rows});
  }
  design.strata = {{0, starts.size()}};
  const auto totals =
      without_gil([&] { return plan.sums(0).cluster_totals(arguments, mask, design); });
  return numpy_copy(totals.data(), {totals.size() / starts.size(), starts.size()});
}

nb::object resample_cell(const PartitionPlan& plan, size_t part, nb::handle columns,
                         const Array<const int64_t>& starts, size_t partition, uint64_t seed,
                         const std::vector<uint64_t>& branch, size_t resamples) {
  Key key(seed);
  for (const uint64_t index : branch) key = key.child(index);
  const std::vector<Values> views = views_of(columns);
  return numpy_copy(without_gil([&] {
    return plan.sums(part).resample(views, {span_of(starts), partition, key}, resamples);
  }));
}

PartitionedSubject subject_from(nb::handle given) {
  return {nb::cast<std::string>(given.attr("statistic")),
          nb::cast<std::string>(given.attr("formula")),
          nb::cast<std::vector<std::optional<std::string>>>(given.attr("groups")),
          nb::cast<size_t>(given.attr("level")),
          nb::cast<std::vector<size_t>>(given.attr("rows")),
          copies_of(given.attr("runs")),
          [given] {
            const nb::gil_scoped_acquire python;
            return nb::cast<bool>(given.attr("is_in_time_order")());
          }};
}

// Each part is a list of (units, sums, weights).
void add_sums(Partitioned& verb, nb::handle subject, const PartitionPlan& plan, nb::handle parts) {
  std::vector<std::vector<StratumSums>> all;
  for (const nb::handle part : parts) {
    auto& strata = all.emplace_back();
    for (const nb::handle each : part)
      strata.push_back({nb::cast<size_t>(each[0]),
                        span_of(nb::cast<Array<const double>>(each[1], false)),
                        {nb::cast<double>(each[2][0]), nb::cast<double>(each[2][1])}});
  }
  verb.add_sums(subject_from(subject), plan, all);
}

// Each group is a list of (values, counts), one for each stratum.
void add_counted(Partitioned& verb, nb::handle given, nb::handle groups) {
  std::vector<Sample> samples;
  for (const nb::handle group : groups) {
    std::vector<double> values;
    std::vector<double> counts;
    std::vector<Range> strata;
    for (const nb::handle each : group) {
      const std::vector<Values> own = views_of(each);
      strata.push_back({values.size(), values.size() + own[0].size()});
      values.insert(values.end(), own[0].begin(), own[0].end());
      counts.insert(counts.end(), own[1].begin(), own[1].end());
    }
    Design design(values.size());
    design.strata = std::move(strata);
    design.counts = std::move(counts);
    samples.push_back({{std::move(values)}, std::move(design)});
  }
  const PartitionedSubject subject = subject_from(given);
  without_gil([&] { verb.add_counted(subject, std::move(samples)); });
}

void bind_plan(nb::module_& module) {
  nb::class_<PartitionPlan>(module, "PartitionPlan")
      .def("__init__",
           [](PartitionPlan* plan, const std::string& statistic, int effect, nb::handle examples,
              bool clustered) {
             new (plan) PartitionPlan(statistic, static_cast<Effect>(effect), copies_of(examples),
                                      clustered);
           })
      .def_prop_ro("leaves",
                   [](const PartitionPlan& plan) { return plan.plan().parts()[0].size(); })
      .def_prop_ro(
          "features",
          [](const PartitionPlan& plan) { return plan.sums(0).features().features().size(); })
      .def("cluster_totals", cluster_totals)
      .def("resample", resample_cell);
}

}  // namespace

void bind_partitions(nb::module_& module) {
  bind_plan(module);
  module.def("read_partition", read_cells);
  module.def("look_over", look_over_first);
  module.def("names_unit", names_unit);
  module.def("stratum_weights", weights_of_strata);
  nb::class_<Partitioned>(module, "Partitioned")
      .def("__init__",
           [](Partitioned* verb, std::string_view name, const nb::dict& keywords) {
             new (verb) Partitioned(name, Arguments().options(keywords));
           })
      .def_prop_ro("seed", [](Partitioned& verb) { return verb.job().settings.seed; })
      .def_prop_ro("resamples", [](Partitioned& verb) { return verb.job().settings.resamples; })
      .def_prop_ro("effect",
                   [](const Partitioned& verb) { return static_cast<int>(verb.effect()); })
      .def("needs",
           [](const Partitioned& verb, const std::string& statistic) {
             const PartitionNeeds needs = verb.needs(statistic);
             return nb::make_tuple(needs.columns, needs.quantiles, needs.depends_on_size);
           })
      .def(
          "reference",
          [](const Partitioned& verb, const std::vector<std::string>& labels,
             const std::optional<std::string>& first_level) {
            return verb.reference(labels, first_level);
          },
          nb::arg(), nb::arg().none())
      .def("note", [](Partitioned& verb, const std::string& note) { verb.job().note({note}); })
      .def("warn",
           [](Partitioned& verb, const std::string& code, const std::string& message) {
             verb.job().record.warnings.push_back({code, message});
           })
      .def("add_sums", add_sums)
      .def("add_counted", add_counted)
      .def("finish", &Partitioned::finish);
}

}  // namespace restrap::python
