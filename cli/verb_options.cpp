#include "verb_options.hpp"

#include <filesystem>

#include "restrap/bindings.hpp"

namespace restrap::cli {
namespace {

using Text = const std::string&;

// A name such as figure.png would promise what the file is not.
std::string path_ending_in(std::initializer_list<std::string_view> allowed, Text path,
                           std::string_view option) {
  const std::string extension = std::filesystem::path(path).extension();
  if (extension.empty() || is_one_of(extension, allowed)) return path;
  fail("{0} writes a {1} file, so its name cannot end in {2}. Give one that ends in {1}.", option,
       *allowed.begin(), printable(extension));
}

std::vector<Option> input_options(const Verb& verb) {
  const auto add_statistic = [](Arguments& to, Text text) { to.statistics.push_back(text); };
  return {
      {"stat", 's', "Analysis", "FORMULA", "A statistic; may be repeated (default: mean)",
       add_statistic, verb.takes == Verb::Takes::statistics, true},
      {"formula", 'f', "Analysis", "MODEL", "A model, such as 'y ~ a + b' or 'y ~ .'",
       add_statistic, verb.takes == Verb::Takes::models, true},
      {"samples", 0, "Analysis", "SHEET",
       "The sample sheet, when FILE has a row for each feature and a column for each sample",
       [](Arguments& to, Text text) { to.samples = text; },
       verb.name == "features" || verb.name == "cv"},
      {"sep", 0, "Input", "CHAR", "A character, tab or space (default: found from the file)",
       [](Arguments& to, Text text) { to.file.sep = separator_from(text); }},
      {"decimal", 0, "Input", "MARK", "point or comma (default: found from the file)",
       [](Arguments& to, Text text) { to.file.decimal = decimal_from(text); }},
      {"encoding", 0, "Input", "NAME", "Such as windows-1252 or utf-16 (default: utf-8)",
       [](Arguments& to, Text text) { to.file.encoding = text; }},
      {"sheet", 0, "Input", "NAME", "A workbook's sheet, by name or number (default: the first)",
       [](Arguments& to, Text text) { to.file.sheet = text; }},
      {"na", 0, "Input", "TEXT,...", "Further missing values, such as -99 or Undetermined",
       [](Arguments& to, Text text) {
         for (const std::string_view code : split(text, ',')) to.na.emplace_back(code);
       },
       true, true},
  };
}

std::vector<Option> output_options(const Verb& verb) {
  return {
      {"format", 0, "Output", "FORMAT", "text, json or csv (default: by the name of -o, or text)",
       [](Arguments& to, Text text) { to.format = text; }},
      {"output", 'o', "Output", "FILE", "Write the result here, not to standard output",
       [](Arguments& to, Text path) { to.output = path; }},
      {"plot", 0, "Output", "FILE", "Draw the result in this SVG file",
       [](Arguments& to, Text path) { to.plot = path_ending_in({".svg"}, path, "--plot"); }},
      {"report", 0, "Output", "FILE", "Write one HTML page with the figure, tables and methods",
       [](Arguments& to, Text path) {
         to.report = path_ending_in({".html", ".htm"}, path, "--report");
       }},
      {"save-replicates", 0, "Output", "FILE", "Write every replicate to this CSV file",
       [](Arguments& to, Text path) { to.replicates = path; }},
      {"save-folds", 0, "Output", "FILE", "Write each row's fold to this CSV file",
       [](Arguments& to, Text path) { to.folds = path; }, verb.name == "cv"},
      {"save-predictions", 0, "Output", "FILE", "Write the held-out predictions to this CSV file",
       [](Arguments& to, Text path) { to.predictions = path; }, verb.name == "cv"},
  };
}

}  // namespace

std::vector<Option> options_of(const Verb& verb) {
  std::vector<Option> all = input_options(verb);
  for (const OptionInfo& info : option_table()) {
    all.push_back({std::string(info.name), info.letter, info.group, info.value, info.help,
                   [&info](Arguments& to, Text text) { info.set(to.options, text); },
                   info.applies_to(verb.name),
                   std::holds_alternative<std::vector<std::string> Options::*>(info.member)});
  }
  for (Option& option : output_options(verb)) all.push_back(std::move(option));
  return all;
}

}  // namespace restrap::cli
