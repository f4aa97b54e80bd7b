#include <algorithm>
#include <cmath>

#include "base/support/text.hpp"
#include "data/table/column_builder.hpp"
#include "engine/distribute.hpp"
#include "engine/routes/observed.hpp"
#include "method/analysis.hpp"
#include "method/simulation/population.hpp"
#include "method/simulation/simulation_tally.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/verbs.hpp"
#include "statistic/reshape.hpp"
#include "verb/input/study.hpp"
#include "verb/options/compare_settings.hpp"

namespace restrap {
namespace {

constexpr double kMostRows = 1e8;
constexpr uint64_t kMostDatasets = 10'000'000;

// One group's population as a statistic sees it.
struct Source {
  std::function<std::vector<Values>(size_t rows, Generator&)> draw;  // the statistic's arguments
  std::function<Sample()> whole;                                     // stands for the population
  std::optional<double> truth{};
};

std::vector<size_t> sizes_of(const Options& options, size_t groups, std::optional<size_t> usual) {
  if (options.n.empty() && !usual) fail("simulate needs ⟦n⟧, the number of rows in a data set.");
  if (options.n.size() > groups)
    fail("⟦n⟧ has {} sizes, but there {}.", options.n.size(),
         groups == 1 ? "is one group; add ⟦shift⟧ to compare two" : "are two groups");
  std::vector<size_t> sizes;
  for (const std::string& text : options.n) {
    const double size = parse_cell(text).value_or(kNaN);
    if (!(size >= 2 && size <= kMostRows && size == std::floor(size))) {
      fail("⟦n⟧ is {}, but it must be a whole number from 2 to {}.", in_quotes(text),
           with_commas(kMostRows));
    }
    sizes.push_back(static_cast<size_t>(size));
  }
  sizes.resize(groups, sizes.empty() ? *usual : size_t{sizes[0]});
  return sizes;
}

class Simulation {
 public:
  Simulation(const Statistics& statistics, const Options& options)
      : job("simulate", options, statistics),
        compares(options.shift.has_value()),
        spread(options.spread.value_or(1)),
        compare_settings_(options, job.settings),
        datasets_(options.datasets.value_or(1000)) {
    if (!compares && (options.spread || !options.effect.empty() || !options.test_stat.empty())) {
      fail(
          "⟦spread⟧, ⟦effect⟧ and ⟦test-stat⟧ are for comparing two groups. Add ⟦shift⟧; 0 gives "
          "the size of the test.");
    }
    if (!(spread > 0)) fail("⟦spread⟧ is {}, but it must be above 0.", spread);
    if (datasets_ < 1 || datasets_ > kMostDatasets)
      fail("⟦datasets⟧ is {}, but it must be from 1 to {}.", datasets_, with_commas(kMostDatasets));
  }

  void add(const Definition& definition, std::span<const Source> sources,
           std::span<const size_t> sizes, const std::string& population);
  double truth_of(const Definition& definition, const Source& source);

  Job job;
  bool compares;
  double spread;

 private:
  Design design_of(size_t rows) const;
  double true_effect(const Definition& definition, std::span<const Source> sources);
  bool analyse(const Definition& definition, std::vector<Arm> arms, const Key& key, Result& result,
               Warnings& warnings);

  CompareSettings compare_settings_;
  uint64_t datasets_;
};

Design Simulation::design_of(size_t rows) const {
  Design design(rows);
  if (const auto size = job.options.cluster_size) {
    if (*size == 0 || rows % *size != 0)
      fail("⟦n⟧ is {}, which is not a multiple of ⟦cluster-size={}⟧.", rows, *size);
    for (size_t first = 0; first < rows; first += *size)
      design.clusters.push_back({first, first + *size});
    design.strata = {{0, design.clusters.size()}};
  }
  design.scheme = job.settings.scheme;
  check_design(design, "A simulated data set");
  return design;
}

double Simulation::truth_of(const Definition& definition, const Source& source) {
  if (source.truth) return *source.truth;
  Sample whole = source.whole();
  if (definition.traits().needs_order || definition.traits().depends_on_size()) {
    fail("{} has no true value in this population. Use a statistic such as a mean.",
         printable(definition.formula()));
  }
  // A function is given copies of the rows, so it gets a million that are evenly spread.
  if (definition.is_function()) whole = thinned(whole, 1'000'000);
  return observe(*plan_for(definition, whole), false, job.progress).value;
}

double Simulation::true_effect(const Definition& definition, std::span<const Source> sources) {
  const double reference = truth_of(definition, sources[0]);
  if (!compares) return reference;
  const double other = truth_of(definition, sources[1]);
  const Effect effect = compare_settings_.effect;
  if (effect == Effect::difference) return other - reference;
  if (is_ratio(effect))
    return effect == Effect::ratio ? other / reference
                                   : 100 * (other - reference) / std::abs(reference);
  const Question question(
      {definition, effect, reference},
      {GroupLayout::independent, {{sources[0].whole(), {0}}, {sources[1].whole(), {0}}}},
      job.progress);
  return question.units(question.estimate);
}

// Returns whether the statistic had a value.
bool Simulation::analyse(const Definition& definition, std::vector<Arm> arms, const Key& key,
                         Result& result, Warnings& warnings) {
  Comparison comparison{compares ? GroupLayout::independent : GroupLayout::one, std::move(arms)};
  std::optional<double> reference;
  if (compares)
    reference = observe(*comparison.plan_of_group(definition, 0), false, job.progress).value;
  const Question question({definition, compare_settings_.effect, reference}, std::move(comparison),
                          job.progress);
  result.estimate = question.units(question.estimate);
  if (!std::isfinite(result.estimate)) return false;
  const Workers alone = job.workers.alone();
  ListingOf listing;
  if (!job.options.independent) listing = [] { return Listing::bare; };
  std::optional<WantedTest> test;
  if (compares) test.emplace(WantedTest{compare_settings_.test, compare_settings_.null});
  restrap::analyse({question, job.settings, wishes_of(job.settings), listing, key, alone}, test,
                   result, warnings);
  return true;
}

void Simulation::add(const Definition& definition, std::span<const Source> sources,
                     std::span<const size_t> sizes, const std::string& population) {
  if (compares) compare_settings_.check(definition);
  Result result{.name = definition.name(),
                .formula = definition.formula(),
                .estimate = true_effect(definition, sources),
                .effect = compares ? compare_settings_.effect_name : ""};
  if (!std::isfinite(result.estimate))
    fail("{} has no true value in this population.", printable(result.formula));
  std::vector<Design> designs;
  for (const size_t size : sizes) {
    designs.push_back(design_of(size));
    result.design += (designs.size() == 1 ? "" : " against ") + describe(designs.back());
    result.n += size;
  }
  result.design =
      fmt::format("{} of {} from {}", counted(static_cast<double>(datasets_), "data set"),
                  result.design, population);

  job.progress.expect(static_cast<double>(datasets_) * estimation_work(result.n, job.settings));
  SimulationTally tally(job.settings, result.estimate);
  const auto try_one = [&](size_t index) {
    const Key key = job.key_of(index);
    std::vector<Arm> arms;
    for (size_t group = 0; group < sizes.size(); ++group) {
      Generator random(key, Purpose::simulation, group);
      arms.push_back({{sources[group].draw(sizes[group], random), designs[group]}, {0}});
    }
    Result own;
    Warnings warnings;
    if (analyse(definition, std::move(arms), key, own, warnings)) tally.add(own, warnings);
  };
  restrap::distribute(job.workers, datasets_, true, try_one,
                      [&](Range /*datasets*/, Transfer& transfer) { tally.exchange(transfer); });
  result.undefined = datasets_ - static_cast<uint64_t>(tally.trials());
  if (result.undefined > 0) {
    job.record.warnings.push_back(
        {"undefined", fmt::format("{}: there was no value in {}, so the rates are of the rest.",
                                  subject_of(result),
                                  counted(static_cast<double>(result.undefined), "data set"))});
  }
  tally.report(result);
  if (job.record.methods.empty()) {
    job.record.methods = fmt::format("{} was studied in {}{}", printable(result.formula),
                                     printable(result.design), methods_ending(job.record));
  }
  job.record.results.push_back(std::move(result));
}

Data named(const std::vector<std::vector<double>>& columns) {
  std::vector<Column> both = {{"x", columns[0]}};
  if (columns.size() > 1) both.emplace_back("y", columns[1]);
  return both;
}

// The statistic's arguments, worked out as any verb would.
std::vector<Values> arguments_from(const std::vector<std::vector<double>>& columns,
                                   const Statistic& statistic) {
  const Options plain{.block = "circular:1", .seed = 0, .threads = 1};  // so autocor is allowed
  Job job("ci", plain);
  const Study study(named(columns), statistic, job);
  std::vector<Values> arguments = std::move(study.groups(study.definitions()[0])[0].columns);
  for (Values& values : arguments) values = std::vector(values.begin(), values.end());
  return arguments;
}

Source source_of(const NamedPopulation& population, const Statistic& statistic,
                 const Definition& definition) {
  const auto whole = [population, &statistic] {
    NamedPopulation::Grid grid = population.grid();
    Sample counted{arguments_from(grid.columns, statistic), Design(grid.counts.size())};
    counted.design.counts = std::move(grid.counts);
    return counted;
  };
  return {[population, &statistic](size_t rows, Generator& random) {
            return arguments_from(population.draw(rows, random), statistic);
          },
          whole, population.known_truth(definition)};
}

// Each row stands for so many that divisors of n - 1 and interpolated quantiles make no difference.
Source source_of(std::vector<Values> columns) {
  const size_t rows = columns[0].size();
  Sample whole{columns, Design(rows)};
  whole.design.counts = std::vector(rows, std::floor(1e14 / static_cast<double>(rows)));
  return {[columns = std::move(columns), rows](size_t wanted, Generator& random) {
            std::vector<Row> picked(wanted);
            for (Row& row : picked) row = random.below(rows);
            std::vector<Values> drawn;
            for (const Values& column : columns) drawn.push_back(column.at_rows(picked));
            return drawn;
          },
          [whole] { return whole; }};
}

}  // namespace

Record simulate(const Statistics& statistics, const Options& options) {
  Simulation simulation(statistics, options);
  if (options.icc && !options.cluster_size) fail("⟦icc⟧ needs ⟦cluster-size⟧.");
  const NamedPopulation population(options.dist, options.cluster_size.value_or(1),
                                   options.icc.value_or(0.3));
  const std::vector<size_t> sizes = sizes_of(options, simulation.compares ? 2 : 1, std::nullopt);
  const std::vector<std::vector<double>> example(population.has_pairs() ? 2 : 1, {0});
  const Study study(named(example), statistics, simulation.job);
  for (size_t i = 0; i < study.definitions().size(); ++i) {
    const Definition& definition = study.definitions()[i];
    const Statistic statistic = statistics.list.empty() ? "mean" : statistics.list[i];
    std::vector<Source> sources = {source_of(population, statistic, definition)};
    if (simulation.compares) {
      const double centre =
          definition.traits().is_location() ? simulation.truth_of(definition, sources[0]) : 0;
      sources.push_back(source_of(population.changed(*options.shift, simulation.spread, centre),
                                  statistic, definition));
    }
    simulation.add(definition, sources, sizes, population.name());
  }
  return simulation.job.finish();
}

Record simulate(const Data& population, const Statistics& statistics, const Options& options) {
  Simulation simulation(statistics, options);
  if (!options.dist.empty() || options.cluster_size || options.icc) {
    fail("The file is the population, so ⟦dist⟧, ⟦cluster-size⟧ and ⟦icc⟧ do not apply.");
  }
  const Study study(population, statistics, simulation.job);
  for (const Definition& definition : study.definitions()) {
    std::vector<Values> columns = std::move(study.groups(definition)[0].columns);
    std::vector<Source> sources = {source_of(columns)};
    if (simulation.compares) {
      const double centre =
          definition.traits().is_location() ? simulation.truth_of(definition, sources[0]) : 0;
      std::vector<double> moved(columns[0].begin(), columns[0].end());
      for (double& value : moved)
        value = simulation.spread * value + (*options.shift + centre * (1 - simulation.spread));
      columns[0] = std::move(moved);
      sources.push_back(source_of(columns));
    }
    simulation.add(definition, sources, sizes_of(options, sources.size(), columns[0].size()),
                   study.table().source());
  }
  return simulation.job.finish();
}

}  // namespace restrap
