#include "statistic/metric_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/support/text.hpp"
#include "data/formula/classes.hpp"
#include "data/formula/row_values.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

using Takes = Metric::Takes;

bool takes_classes_at(const Metric& metric, size_t position) {
  return metric.takes == Takes::classes || metric.takes == Takes::decisions ||
         (position == 0 && metric.takes != Takes::numbers);
}

bool are_zero_or_one(const Classes& classes) {
  return !classes.numbers.empty() &&
         std::ranges::all_of(classes.numbers, [](double x) { return x == 0 || x == 1; });
}

class InputReader {
 public:
  InputReader(const MetricCall& call, const Table& table, const MissingRows& missing,
              const std::string& positive, const std::function<Values(const Syntax&)>& numbers)
      : call_(call), table_(table), missing_(missing), positive_(positive), numbers_(numbers) {}

  MetricInputs read() {
    const Takes takes = call_.metric.takes;
    if (takes == Takes::numbers) return {numbers_(argument(0)), numbers_(argument(1))};
    truth_ = classes_at(0);
    if (takes == Takes::classes || takes == Takes::decisions) return read_decisions();
    const Values scores = numbers_(argument(1));
    for (size_t row = 0; takes == Takes::probabilities && row < scores.size(); ++row) {
      if (missing_.has(row) || !(scores[row] < 0 || scores[row] > 1)) continue;
      fail("{} needs {} to be a chance from 0 to 1, but it is {} in {}.", call_.metric.name,
           in_quotes(text(1)), scores[row], table_.place(row));
    }
    return against_positive(scores);
  }

 private:
  const Syntax& argument(size_t position) const { return call_.call.children[position]; }
  std::string_view text(size_t position) const {
    return text_in(call_.formula, argument(position));
  }

  Classes classes_at(size_t position) const {
    const Syntax& node = argument(position);
    if (is_text_column(node, table_)) return classes_of(table_.labels(node.text), missing_);
    Classes classes = classes_of(numbers_(node), missing_);
    // Rows that happen to be all 0, or all 1, are still of a yes-or-no column.
    const bool may_be_yes_or_no =
        position == 0 ? call_.metric.form != Metric::Form::ranks
                      : node.is_comparison() || truth_.numbers.empty() || are_zero_or_one(truth_);
    if (classes.names.size() == 1 && are_zero_or_one(classes) && may_be_yes_or_no) {
      return {{"0", "1"}, numbers_(node), {0, 1}};
    }
    return classes;
  }

  size_t positive() const {
    const auto is_whole = [](double x) { return x == std::floor(x); };
    if (truth_.names.size() > 2 && !std::ranges::all_of(truth_.numbers, is_whole)) {
      fail("{} holds measurements, not classes. The truth comes first, as in {}.",
           in_quotes(text(0)), call_.metric.usage);
    }
    return positive_class(truth_, argument(0).is_comparison() ? "" : positive_, text(0));
  }

  MetricInputs against_positive(const Values& prediction) const {
    const size_t place = positive();
    return {indicator_of(truth_, place), prediction, positive_note(text(0), truth_.names[place])};
  }

  // Each predicted class's place among the true ones, or -1.
  std::vector<double> places_of(const Classes& predicted) const {
    std::unordered_map<std::string_view, double> known;
    for (const std::string& name : truth_.names) known.emplace(name, known.size());
    std::vector<double> places;
    for (const std::string& name : predicted.names) {
      const auto found = known.find(name);
      places.push_back(found == known.end() ? -1 : found->second);
      const double number = predicted.numbers.empty() ? 0 : predicted.numbers[places.size() - 1];
      if (found != known.end() || number == std::floor(number)) continue;
      fail(
          "{} needs predicted classes, but {} has the value {}. For a score, give a threshold, "
          "as in {}({}, {} > 0.5).",
          call_.metric.name, in_quotes(text(1)), name, call_.metric.name, printable(text(0)),
          printable(text(1)));
    }
    return places;
  }

  MetricInputs read_decisions() const {
    const Classes predicted = classes_at(1);
    const bool says_yes_or_no =
        argument(1).is_comparison() ||
        (are_zero_or_one(predicted) && truth_.numbers.empty() && !find_name(truth_.names, "1"));
    if (says_yes_or_no) return against_positive(predicted.codes);

    const std::vector<double> places = places_of(predicted);
    const auto strays = static_cast<size_t>(std::ranges::count(places, -1));
    const bool needs_two = call_.metric.takes == Takes::decisions && positive_.empty();
    if (strays == places.size() || (strays > 0 && needs_two && truth_.names.size() == 2)) {
      fail("{} has the classes {}, which do not match those of {}: {}.", in_quotes(text(1)),
           listed(predicted.names), in_quotes(text(0)), listed(truth_.names));
    }
    Classes recoded{truth_.names, predicted.codes};
    if (predicted.names != truth_.names) {
      std::vector<double> codes(predicted.codes.begin(), predicted.codes.end());
      for (double& code : codes) code = std::isnan(code) ? code : places[static_cast<size_t>(code)];
      recoded = {{}, std::move(codes)};
    }
    if (call_.metric.takes == Takes::classes) return {truth_.codes, recoded.codes};
    return against_positive(indicator_of(recoded, positive()));
  }

  const MetricCall& call_;
  const Table& table_;
  const MissingRows& missing_;
  const std::string& positive_;
  const std::function<Values(const Syntax&)>& numbers_;
  Classes truth_;
};

}  // namespace

void request_columns(const MetricCall& call, Request& request) {
  for (size_t position = 0; position < 2; ++position) {
    const Syntax& node = call.call.children[position];
    takes_classes_at(call.metric, position) ? request_classes(node, call.formula, request)
                                            : request_columns(node, call.formula, request);
  }
}

void mark_missing(const MetricCall& call, const Table& table, MissingRows& missing) {
  for (size_t position = 0; position < 2; ++position) {
    const Syntax& node = call.call.children[position];
    takes_classes_at(call.metric, position) ? mark_missing_classes(node, table, missing)
                                            : mark_missing(node, table, missing);
  }
}

MetricInputs read_inputs(const MetricCall& call, const Table& table, const MissingRows& missing,
                         const std::string& positive,
                         const std::function<Values(const Syntax&)>& numbers) {
  return InputReader(call, table, missing, positive, numbers).read();
}

}  // namespace restrap
