#include "arguments.hpp"
#include "restrap/bindings.hpp"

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

nb::object cluster_totals(const PartitionSummer& summer, nb::handle columns, size_t group,
                          const Array<const int64_t>& starts) {
  const std::vector<Values> views = views_of(columns);
  const auto totals =
      without_gil([&] { return summer.cluster_totals(views, group, span_of(starts)); });
  return numpy_copy(totals.data(), {totals.size() / starts.size(), starts.size()});
}

nb::object resample_cell(const PartitionSummer& summer, size_t part, nb::handle columns,
                         const Array<const int64_t>& starts, size_t partition, uint64_t seed,
                         const std::vector<uint64_t>& branch, size_t resamples) {
  const std::vector<Values> views = views_of(columns);
  return numpy_copy(without_gil([&] {
    return summer.resample(part, views, span_of(starts), partition, seed, branch, resamples);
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
void add_sums(PartitionedVerb& verb, nb::handle subject, const PartitionSummer& plan,
              nb::handle parts) {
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
void add_counted(PartitionedVerb& verb, nb::handle given, nb::handle groups) {
  std::vector<std::vector<CountedValues>> all;
  for (const nb::handle group : groups) {
    auto& strata = all.emplace_back();
    for (const nb::handle each : group) strata.push_back({views_of(each)[0], views_of(each)[1]});
  }
  const PartitionedSubject subject = subject_from(given);
  without_gil([&] { verb.add_counted(subject, all); });
}

void bind_plan(nb::module_& module) {
  nb::class_<PartitionSummer>(module, "PartitionPlan")
      .def(nb::new_([](const std::string& statistic, int effect, nb::handle examples,
                       bool clustered) {
        return PartitionSummer::make(statistic, effect, copies_of(examples), clustered).release();
      }))
      .def_prop_ro("leaves", &PartitionSummer::leaves)
      .def_prop_ro("features", &PartitionSummer::sums_of_resample)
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
  nb::class_<PartitionedVerb>(module, "Partitioned")
      .def(nb::new_([](std::string_view name, const nb::dict& keywords) {
        return PartitionedVerb::make(name, Arguments().options(keywords)).release();
      }))
      .def_prop_ro("seed", [](PartitionedVerb& verb) { return verb.record().seed; })
      .def_prop_ro("resamples", [](PartitionedVerb& verb) { return verb.record().resamples; })
      .def_prop_ro("effect", &PartitionedVerb::effect_number)
      .def("needs",
           [](const PartitionedVerb& verb, const std::string& statistic) {
             const PartitionNeeds needs = verb.needs(statistic);
             return nb::make_tuple(needs.columns, needs.quantiles, needs.depends_on_size);
           })
      .def("reference", &PartitionedVerb::reference, nb::arg(), nb::arg().none())
      .def("note", [](PartitionedVerb& verb,
                      const std::string& note) { verb.record().notes.push_back(note); })
      .def("warn",
           [](PartitionedVerb& verb, const std::string& code, const std::string& message) {
             verb.record().warnings.push_back({code, message});
           })
      .def("add_sums", add_sums)
      .def("add_counted", add_counted)
      .def("finish", &PartitionedVerb::finish);
}

}  // namespace restrap::python
