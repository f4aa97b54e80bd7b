#include "help.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "restrap/bindings.hpp"
#include "verb_options.hpp"

namespace restrap::cli {
namespace {

std::string entry(const std::string& name, std::string_view meaning, size_t column) {
  return wrapped(meaning, column, fmt::format("  {:{}} ", name, column - 3));
}

std::string usage(const Verb& verb) {
  const char* files =
      verb.fewest_files == 0 ? "[FILE]" : (verb.most_files > 1 ? "FILE [FILE]" : "FILE");
  return fmt::format(
      "Usage: restrap {} {} [OPTIONS]\nFILE is CSV, text, gzip or xlsx, or - for standard input.\n",
      verb.name, files);
}

// Groups come in the order of their first option, but those that every verb has come last.
std::string options_text(const Verb& verb) {
  std::vector<Option> options = options_of(verb);
  std::erase_if(options, [](const Option& option) { return !option.applies; });
  std::vector<std::string_view> groups = {"Run", "Input", "Output"};
  for (const Option& option : options) {
    if (std::ranges::find(groups, option.group) == groups.end())
      groups.insert(groups.end() - 3, option.group);
  }
  std::string text;
  for (const std::string_view group : groups) {
    text += fmt::format("\n{}:\n", group);
    for (const Option& option : options) {
      if (option.group != group) continue;
      const std::string letter = option.letter != 0 ? fmt::format("-{}, ", option.letter) : "";
      text += entry(fmt::format("{}--{} {}", letter, option.name, option.value), option.help, 27);
    }
  }
  return text;
}

std::string formulas_text() {
  std::string plain;
  std::string others;
  std::string metrics;
  for (const AggregateUsage& each : aggregate_usages()) {
    if (each.is_metric) {
      metrics += fmt::format(" {}", each.name);
    } else if (each.may_be_bare) {
      plain += fmt::format(" {}", each.name);
    } else {
      std::string usage(each.usage);
      std::erase(usage, ' ');  // so that no line breaks inside it
      others += " " + usage;
    }
  }
  return "\nA statistic is arithmetic on aggregates, as in 'sd(ms) / mean(ms)':\n" +
         entry("of one column", plain.substr(1) + " p50 p99 p99.9", 27) +
         entry("of more arguments", others.substr(1), 27) +
         entry("of (truth, prediction)", metrics.substr(1), 27) +
         "Inside one, use + - * / ^ log exp sqrt abs, comparisons such as ms > 100 or arm == "
         "\"b\",\n"
         "and `backticks` around odd column names.\n";
}

}  // namespace

std::string help_page() {
  std::string text =
      "Bootstraps, permutation tests and cross-validation, fast and right by default.\n\n"
      "Usage: restrap VERB FILE [OPTIONS]\n\nVerbs:\n";
  for (const Verb& verb : verb_table()) text += entry(std::string(verb.name), verb.question, 13);
  return text +
         "\nrestrap VERB --help has each verb's options and examples; --version, the version.\n";
}

std::string help_page(const Verb& verb) {
  return fmt::format("{}\n\n{}{}{}\nExamples:\n{}\n", verb.question, usage(verb),
                     options_text(verb),
                     verb.takes == Verb::Takes::statistics ? formulas_text() : "", verb.examples);
}

}  // namespace restrap::cli
