#include <algorithm>
#include <cmath>

#include "report/data/csv_cells.hpp"
#include "report/models.hpp"
#include "restrap/internal/fail.hpp"
#include "restrap/report.hpp"

namespace restrap {
namespace {

const HeldOut& held_out_of(const Record& record) {
  if (!record.held_out) fail("Only cv has folds and held-out predictions to save.");
  return *record.held_out;
}

// The places of a pass's rows, in the order of the data.
std::vector<size_t> in_row_order(const HeldOut::Pass& pass) {
  std::vector<size_t> places(pass.rows.size());
  for (size_t i = 0; i < places.size(); ++i) places[i] = i;
  std::ranges::sort(places, {}, [&](size_t place) { return pass.rows[place]; });
  return places;
}

std::string pass_heading(const HeldOut& held_out) {
  return held_out.samples.empty() ? "row,scheme,repeat,fold" : "row,sample,scheme,repeat,fold";
}

std::string pass_cells(const HeldOut& held_out, const HeldOut::Pass& pass, size_t place) {
  const uint64_t row = pass.rows[place];
  return cell(row + 1) + (held_out.samples.empty() ? "" : cells(held_out.samples[row])) +
         cells(pass.scheme, pass.repeat, uint64_t{pass.folds[place]});
}

}  // namespace

std::string cv_csv(const Record& record) {
  std::string text =
      "name,formula,model,against,scheme,fold_count,repeats,n,estimate,training,baseline,se,"
      "interval,level,low,high,test,statistic,p,p_error,seed\n";
  for (const Result& result : record.results) {
    const Validation& own = *result.validation;
    const Test test = result.test.value_or(Test{.method = "", .p_error = kNoValue});
    for (const Interval& each :
         result.intervals.empty() ? std::vector<Interval>(1) : result.intervals) {
      text += cell(result.name) +
              cells(result.formula, own.model, own.against, own.scheme, own.fold_count, own.repeats,
                    result.n, result.estimate, own.training, own.baseline, result.se) +
              cells(each.name, each.level, each.low, each.high, test.method, test.statistic, test.p,
                    test.p_error, record.seed) +
              '\n';
    }
  }
  return text;
}

std::string folds_csv(const Record& record) {
  const HeldOut& held_out = held_out_of(record);
  std::string text = pass_heading(held_out) + '\n';
  for (const HeldOut::Pass& pass : held_out.passes) {
    for (const size_t place : in_row_order(pass)) text += pass_cells(held_out, pass, place) + '\n';
  }
  return text;
}

std::string predictions_csv(const Record& record) {
  const HeldOut& held_out = held_out_of(record);
  const bool has_scores = held_out.classes.size() == 2;
  const auto named = [&](double value) {
    return held_out.classes.empty() ? cells(value)
                                    : cells(held_out.classes[static_cast<size_t>(value)]);
  };
  std::string text =
      pass_heading(held_out) + ",formula,model,truth,prediction" + (has_scores ? ",score\n" : "\n");
  for (const HeldOut::Run& run : held_out.runs) {
    const HeldOut::Pass& pass = held_out.passes[run.pass];
    const std::string model = cells(run.formula, run.model);
    for (const size_t place : in_row_order(pass)) {
      text += pass_cells(held_out, pass, place) + model + named(held_out.truth[pass.rows[place]]) +
              named(run.values[place]);
      text += (has_scores ? cells(run.scores.empty() ? kNoValue : run.scores[place]) : "") + '\n';
    }
  }
  return text;
}

}  // namespace restrap
