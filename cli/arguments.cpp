#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <filesystem>

#include "restrap/error.hpp"
#include "support/fail.hpp"
#include "support/text.hpp"
#include "verb_table.hpp"

namespace restrap::cli {
namespace {

char separator_from(const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (text.size() != 1 || text.find_first_of("\"\r\n") == 0) {
    fail("--sep must be one character, such as ';', or tab or space, not {}.", in_quotes(text));
  }
  return text[0];
}

char decimal_from(const std::string& text) {
  if (text == "." || text == "point") return '.';
  if (text == "," || text == "comma") return ',';
  fail("--decimal must be point or comma, not {}.", in_quotes(text));
}

void add_file_options(CLI::App& command, const Verb& verb, Arguments& arguments) {
  const auto add = [&](const char* name, const char* value, const char* help, auto set) {
    const auto take = [&verb, name, set](const std::string& text) {
      if (verb.most_files == 0) fail("{} does not apply to {}: it reads no file.", name, verb.name);
      if (text.empty()) fail("{} needs a value.", name);
      set(text);
    };
    command.add_option_function<std::string>(name, take, help)
        ->type_name(value)
        ->group(verb.most_files == 0 ? "" : "Input");
  };
  File& file = arguments.file;
  add("--sep", "CHAR", "The separator: a character, tab or space (default: found from the file)",
      [&](const std::string& text) { file.sep = separator_from(text); });
  add("--decimal", "MARK", "point or comma (default: found from the file)",
      [&](const std::string& text) { file.decimal = decimal_from(text); });
  add("--encoding", "NAME", "Such as windows-1252 or utf-16 (default: utf-8)",
      [&](const std::string& text) { file.encoding = text; });
  add("--sheet", "NAME", "A workbook's sheet, by name or number (default: the first)",
      [&](const std::string& text) { file.sheet = text; });
}

void add_output_options(CLI::App& command, Arguments& arguments) {
  const auto add = [&](const char* name, std::string& path, const char* help) {
    const auto take = [name, &path](const std::string& text) {
      if (text.empty()) fail("{} needs a file's name.", name);
      path = text;
    };
    command.add_option_function<std::string>(name, take, help)->type_name("FILE")->group("Output");
  };
  command.add_option("--format", arguments.format, "text (default), json or csv")
      ->type_name("FORMAT")
      ->group("Output");
  add("-o,--output", arguments.output, "Write the result here, not to standard output");
  add("--plot", arguments.plot, "Draw the result in this SVG file");
  add("--report", arguments.report, "Write one HTML page with the figure, tables and methods");
  add("--save-replicates", arguments.replicates, "Write every replicate to this CSV file");
  if (command.get_name() != "cv") return;
  add("--save-folds", arguments.folds, "Write each row's fold to this CSV file");
  add("--save-predictions", arguments.predictions, "Write the held-out predictions");
}

// Options that do not apply to the verb are taken but hidden, so that the core can say why not.
void add_core_option(CLI::App& command, const OptionInfo& info, Options& options) {
  const std::string names =
      (info.letter != 0 ? fmt::format("-{},", info.letter) : "") + fmt::format("--{}", info.name);
  const auto set = [&](const std::string& text) { info.set(options, text); };
  CLI::Option* option =
      info.value.empty() ? command.add_flag_callback(names, [set] { set(""); })
                         : command.add_option(names)->each(set)->type_name(std::string(info.value));
  if (std::holds_alternative<std::vector<std::string> Options::*>(info.member)) option->take_all();
  option->description(std::string(info.help));
  option->group(info.applies_to(command.get_name()) ? std::string(info.group) : "");
}

void add_verb(CLI::App& app, const Verb& verb, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(verb.name, verb.question)->group("Verbs");
  const bool takes_statistics = verb.takes == Verb::Takes::statistics;
  command.footer(fmt::format("{}{}Examples:\n{}", takes_statistics ? kFormulaHelp : "",
                             takes_statistics ? "\n\n" : "", verb.examples));
  command
      .add_option("file", arguments.inputs,
                  "A CSV, text, gzip or xlsx file, or - for standard input")
      ->type_name("");
  if (takes_statistics) {
    command
        .add_option("-s,--stat", arguments.statistics, "A formula; may be repeated (default: mean)")
        ->allow_extra_args(false)
        ->type_name("FORMULA");
  } else if (verb.takes == Verb::Takes::models) {
    command
        .add_option("-f,--formula", arguments.statistics, "A model, such as 'y ~ a + b' or 'y ~ .'")
        ->allow_extra_args(false)
        ->type_name("MODEL");
  }
  command
      .add_option("--samples", arguments.samples,
                  "The sample sheet of a matrix of features by samples")
      ->type_name("SHEET")
      ->group(verb.takes == Verb::Takes::nothing || command.get_name() == "cv" ? "Input" : "");
  for (const OptionInfo& info : option_table()) add_core_option(command, info, arguments.options);
  add_file_options(command, verb, arguments);
  add_output_options(command, arguments);
  command.allow_extras();
}

// A name such as figure.png would promise what the file is not.
void check_extension(std::string_view option, const std::string& path,
                     std::initializer_list<std::string_view> allowed) {
  const std::string extension = std::filesystem::path(path).extension();
  if (extension.empty() || is_one_of(extension, allowed)) return;
  fail("{0} writes a {1} file, so its name cannot end in {2}. Give one that ends in {1}.", option,
       *allowed.begin(), printable(extension));
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_./,:=%+@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

[[noreturn]] void refuse_extra(const CLI::App& command, const std::string& word) {
  if (!word.starts_with('-')) {
    fail("{} was not expected. Put quotes around a formula, as in -s 'sd(x) / mean(x)'.",
         in_quotes(word));
  }
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  fail("There is no option {}.{} See restrap {} --help.", in_quotes(word),
       did_you_mean(names, word), command.get_name());
}

}  // namespace

std::optional<Arguments> parse_arguments(int count, const char* const* words) {
  Arguments arguments;
  CLI::App app("Bootstraps, permutation tests and cross-validation, fast and right by default.",
               "restrap");
  app.set_version_flag("--version", fmt::format("restrap {}", version()));
  app.footer("restrap VERB --help has each verb's options and examples.");
  app.get_formatter()->column_width(28);
  app.get_formatter()->label("SUBCOMMAND", "VERB");
  app.require_subcommand(1);
  std::vector<std::string> verbs;
  for (const Verb& verb : verb_table()) {
    add_verb(app, verb, arguments);
    verbs.emplace_back(verb.name);
  }
  try {
    app.parse(count, words);
  } catch (const CLI::Success& done) {
    app.exit(done);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) {
      fail("{}. See restrap {} --help.", printable(error.what()),
           app.get_subcommands()[0]->get_name());
    }
    fail("Start with a verb: {}.{} See restrap --help.", listed(verbs),
         count > 1 ? did_you_mean(verbs, words[1]) : "");
  }
  const CLI::App& command = *app.get_subcommands()[0];
  for (const std::string& word : command.remaining()) {
    if (word != "--") refuse_extra(command, word);
  }
  arguments.verb = command.get_name();
  const Verb& verb = *std::ranges::find(verb_table(), arguments.verb, &Verb::name);
  if (arguments.inputs.size() > verb.most_files)
    refuse_extra(command, arguments.inputs[verb.most_files]);
  if (arguments.inputs.size() < verb.fewest_files) {
    fail("{0} needs a file, or - for standard input. See restrap {0} --help.", verb.name);
  }
  if (!arguments.samples.empty()) {
    arguments.options.samples =
        File{.path = arguments.samples, .encoding = arguments.file.encoding};
  }
  check_extension("--plot", arguments.plot, {".svg"});
  check_extension("--report", arguments.report, {".html", ".htm"});
  arguments.words.assign(words + 2, words + count);
  return arguments;
}

std::string Arguments::command_line(std::optional<uint64_t> seed) const {
  std::string line = "restrap " + verb;
  const auto end_of_options = std::ranges::find(words, "--");
  for (auto word = words.begin();; ++word) {
    if (word == end_of_options && seed && !options.seed) line += fmt::format(" --seed {}", *seed);
    if (word == words.end()) return line;
    line += " " + shell_word(*word);
  }
}

}  // namespace restrap::cli
