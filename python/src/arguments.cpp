#include "arguments.hpp"

#include <algorithm>
#include <map>

#include "restrap/bindings.hpp"

namespace restrap::python {
namespace {

const OptionInfo& option_named(std::string_view keyword) {
  static const auto kOptions = [] {
    std::map<std::string, const OptionInfo*, std::less<>> options;
    for (const OptionInfo& option : option_table()) {
      options[keyword_of(option)] = &option;
      if (option.letter != 0) options[std::string(1, option.letter)] = &option;
    }
    return options;
  }();
  if (const auto found = kOptions.find(keyword); found != kOptions.end()) return *found->second;
  std::vector<std::string> names = {"stat"};
  for (const auto& [name, option] : kOptions) names.push_back(name);
  throw nb::type_error(fmt::format("There is no option {}.{}", in_quotes(keyword),
                                   did_you_mean(names, our_name_for(keyword)))
                           .c_str());
}

// A real number is spelled as the core spells a group's label.
std::string text_of(nb::handle value) {
  if (nb::isinstance<nb::float_>(value)) return fmt::format("{}", nb::cast<double>(value) + 0.0);
  return nb::cast<std::string>(nb::str(value));
}

// Values go in as text, so that the core checks them as it does the command line's.
void set_option(const OptionInfo& option, nb::handle value, Options& options) {
  const auto* list = std::get_if<std::vector<std::string> Options::*>(&option.member);
  if (list != nullptr && (nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value))) {
    for (const nb::handle item : value) (options.**list).push_back(text_of(item));
    return;
  }
  const std::string text = text_of(value);
  const bool is_flag = option.value.empty();
  if (is_flag && text != "True" && text != "False" && text != "1" && text != "0") {
    fail("{} must be True or False, not {}.", keyword_of(option), in_quotes(text));
  }
  if (!is_flag || text == "True" || text == "1") option.set(options, text);
}

Statistic::Vectorised vectorised(nb::handle function) {
  return [function](const Resamples& resamples, std::span<double> values) {
    const Locked python;
    nb::list columns;
    for (const auto column : resamples.columns) {
      columns.append(numpy_copy(column.data(), {resamples.count, resamples.rows}));
    }
    const auto answer = nb::cast<Array<const double>>(call(function, columns));
    if (answer.size() != values.size()) throw nb::value_error("The statistic changed its shape.");
    std::ranges::copy(span_of(answer), values.begin());
  };
}

}  // namespace

Column::Cells Arguments::cells(nb::handle values) {
  const auto reals = [&](nb::handle array) {
    return span_of(arrays_.emplace_back(nb::cast<Array<const double>>(array)));
  };
  if (!nb::isinstance<nb::list>(values[1])) {
    return Column::Converted{reals(values[0]), reals(values[1]), nb::cast<int>(values[2])};
  }
  std::vector<std::string>& levels = levels_.emplace_back();
  if (!nb::try_cast(values[1], levels)) fail("A column has text that is not valid Unicode.");
  return Column::Coded{span_of(places_.emplace_back(nb::cast<Array<const int32_t>>(values[0]))),
                       levels, nb::cast<bool>(values[2]),
                       static_cast<Column::Coded::Order>(nb::cast<int>(values[3])),
                       nb::cast<bool>(values[4])};
}

Data Arguments::data(nb::handle source) {
  Data made =
      nb::isinstance<File>(source[0]) ? Data(nb::cast<File>(source[0])) : columns(source[0]);
  made.na = nb::cast<std::vector<std::string>>(source[1]);
  return made;
}

Data Arguments::columns(nb::handle source) {
  std::vector<Column> columns;
  for (const nb::handle column : source) {
    const nb::handle convert = column[2];
    const auto load = [this, convert](bool as_labels) {
      const Locked python;
      return cells(call(convert, as_labels));
    };
    const auto peek = [this, convert](size_t rows) {
      const Locked python;
      const nb::object first = call(convert, true, rows);
      return first.is_none() ? std::nullopt : std::optional(cells(first));
    };
    columns.emplace_back(
        nb::cast<std::string>(column[0]),
        Column::Deferred{nb::cast<size_t>(column[1]), load, peek, nb::cast<bool>(column[3])});
  }
  return columns;
}

Options Arguments::options(const nb::dict& keywords) {
  Options options;
  options.progress = progress_to(nb::none());
  for (const auto [key, value] : keywords) {
    const auto keyword = nb::cast<std::string_view>(key);
    if (keyword == "progress") {
      options.progress = progress_to(value);
    } else if (keyword == "samples") {
      if (!value.is_none()) options.samples = data(value);
    } else if (keyword == "keep_replicates") {
      options.keep_replicates = static_cast<bool>(nb::bool_(value));
    } else if (const OptionInfo& option = option_named(keyword); !value.is_none()) {
      set_option(option, value, options);
    }
  }
  return options;
}

Statistics statistics_from(const nb::list& given) {
  Statistics all;
  for (const nb::handle each : given) {
    if (nb::isinstance<nb::str>(each)) {
      all.list.emplace_back(nb::cast<std::string>(each));
      continue;
    }
    const auto names = nb::cast<std::vector<std::string>>(each[0]);
    const auto columns = nb::cast<std::vector<std::string>>(each[1]);
    if (names.size() == 1) {
      all.list.emplace_back(names[0], columns, vectorised(each[2]));
    } else {
      const Statistics parts = components(names, columns, vectorised(each[2]));
      all.list.insert(all.list.end(), parts.list.begin(), parts.list.end());
    }
  }
  return all;
}

std::string keyword_of(const OptionInfo& option) {
  std::string keyword(option.name);
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

}  // namespace restrap::python
