#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <filesystem>

#include "help.hpp"
#include "restrap/bindings.hpp"
#include "restrap/error.hpp"
#include "verb_options.hpp"

namespace restrap::cli {
namespace {

const Verb& verb_named(const std::string& word) {
  std::vector<std::string> names;
  for (const Verb& verb : verb_table()) {
    if (verb.name == word) return verb;
    names.emplace_back(verb.name);
  }
  fail("Start with a verb: {}.{} See restrap --help.", listed(names), did_you_mean(names, word));
}

[[noreturn]] void refuse_option(const Verb& verb, const std::string& word) {
  std::vector<std::string> names;
  for (const Option& option : options_of(verb)) {
    if (option.applies) names.push_back(option.name);
  }
  const size_t start = std::min(word.find_first_not_of('-'), word.size());
  const std::string name = word.substr(start, word.find('=') - start);
  const std::optional<std::string> meant = is_one_of(name, {"text", "json", "csv"})
                                               ? "format " + name
                                               : nearest_name(names, our_name_for(name));
  fail("There is no option {}.{} See restrap {} --help.", in_quotes(word),
       meant ? " Did you mean --" + *meant + "?" : "", verb.name);
}

// A word with no option before it is another file, or a piece of a formula that the shell split.
[[noreturn]] void refuse_word(const Verb& verb, const std::string& word) {
  std::error_code ignored;
  const char* advice = "A statistic follows -s, in quotes, as in -s 'sd(x) / mean(x)'.";
  if (verb.takes == Verb::Takes::models) advice = "A model follows -f, in quotes: -f 'y ~ a + b'.";
  if (std::filesystem::is_regular_file(word, ignored)) {
    advice = verb.most_files > 1 ? "For more groups than two, put them in one file and give --by."
                                 : "Only compare takes a second file.";
  }
  if (verb.takes == Verb::Takes::nothing) advice = "The sample sheet follows --samples.";
  fail("{} was not expected. {}", in_quotes(word), advice);
}

// The library refuses its own options where they do not apply, and says which verbs have them.
void take(const Option& option, const std::string& text, const Verb& verb, Arguments& arguments) {
  if (text.empty() && !option.value.empty()) fail("--{} needs a value.", option.name);
  const auto table = option_table();
  if (!option.applies && std::ranges::find(table, option.name, &OptionInfo::name) == table.end())
    fail("--{0} does not apply to {1}. See restrap {1} --help.", option.name, verb.name);
  option.set(arguments, text);
}

// Returns false if the words ask for help.
bool read_words(const Verb& verb, Arguments& arguments) {
  CLI::App parser;
  parser.allow_extras();
  parser.add_option("file", arguments.inputs);
  const std::vector<Option> options = options_of(verb);
  for (const Option& option : options) {
    const std::string names =
        (option.letter != 0 ? fmt::format("-{},--", option.letter) : "--") + option.name;
    (option.value.empty() ? parser.add_flag(names) : parser.add_option(names))->take_all();
  }
  try {
    parser.parse(std::vector(arguments.words.rbegin(), arguments.words.rend()));
  } catch (const CLI::CallForHelp&) {
    return false;
  } catch (const CLI::ArgumentMismatch&) {  // an option takes whatever word follows it
    fail("{} needs a value. See restrap {} --help.", printable(arguments.words.back()), verb.name);
  } catch (const CLI::ParseError& error) {
    fail("{}. See restrap {} --help.", printable(error.what()), verb.name);
  }
  for (const std::string& word : parser.remaining()) {
    if (word != "--") refuse_option(verb, word);
  }
  for (const Option& option : options) {
    const std::vector<std::string>& texts = parser.get_option("--" + option.name)->results();
    if (texts.size() > 1 && !option.repeats && !option.value.empty())
      fail("--{} is given more than once, but takes one value.", option.name);
    for (const std::string& text : texts) {
      if (option.value.empty() && text != "true") fail("--{} takes no value.", option.name);
      take(option, text, verb, arguments);
    }
  }
  return true;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_./,:=%+@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  // A page cannot show other control characters or stray bytes, so printf makes them.
  const bool is_printable = printable(word) == word;
  std::string quoted = "'";
  for (const char c : word) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_printable || c == '\n' || std::isprint(byte) != 0) {
      quoted += c == '\'' ? R"('\'')" : std::string(1, c);
    } else {
      quoted += fmt::format(R"sh('"$(printf '\{:03o}')"')sh", byte);
    }
  }
  return quoted + "'";
}

std::nullopt_t answer(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  return std::nullopt;
}

}  // namespace

std::optional<Arguments> parse_arguments(const std::vector<std::string>& words) {
  const std::string first = words.empty() ? "" : words[0];
  if (first == "--version") return answer(fmt::format("restrap {}\n", version()));
  if (is_one_of(first, {"-h", "--help", "help"}))
    return answer(words.size() > 1 ? help_page(verb_named(words[1])) : help_page());
  const Verb& verb = verb_named(first);
  Arguments arguments;
  arguments.verb = &verb;
  arguments.words.assign(words.begin() + 1, words.end());
  if (!read_words(verb, arguments)) return answer(help_page(verb));

  if (arguments.inputs.size() > verb.most_files)
    refuse_word(verb, arguments.inputs[verb.most_files]);
  if (arguments.inputs.size() < verb.fewest_files) {
    fail("{0} needs a file, or - for standard input. See restrap {0} --help.", verb.name);
  }
  if (!arguments.samples.empty()) {
    arguments.options.samples =
        File{.path = arguments.samples, .encoding = arguments.file.encoding};
    arguments.options.samples->na = arguments.na;
  }
  const std::string extension = std::filesystem::path(arguments.output).extension();
  if (arguments.format.empty() && is_one_of(extension, {".json", ".csv"}))
    arguments.format = extension.substr(1);
  return arguments;
}

std::string Arguments::command_line(std::optional<uint64_t> seed) const {
  std::string line = fmt::format("restrap {}", verb->name);
  const auto end_of_options = std::ranges::find(words, "--");
  for (auto word = words.begin();; ++word) {
    if (word == end_of_options && seed && !options.seed) line += fmt::format(" --seed {}", *seed);
    if (word == words.end()) return line;
    line += " " + shell_word(*word);
  }
}

}  // namespace restrap::cli
