#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <functional>
#include <new>

#include "arguments.hpp"
#include "memory.hpp"
#include "outputs.hpp"
#include "restrap/restrap.hpp"
#include "terminal.hpp"
#include "verb/settings.hpp"
#include "verb_table.hpp"

namespace restrap::cli {
namespace {

constexpr int kBadInput = 2;

Record compute(Arguments arguments) {
  const ProgressBar bar;
  if (ProgressBar::is_possible()) arguments.options.progress = [&](double done) { bar.show(done); };
  arguments.options.keep_replicates = !arguments.replicates.empty();
  return std::ranges::find(verb_table(), arguments.verb, &Verb::name)->run(arguments);
}

int exit_status(const Record& record) {
  Gate::Outcome worst = Gate::Outcome::passed;
  for (const Result& result : record.results) {
    if (result.gate) worst = std::max(worst, result.gate->outcome);
  }
  return worst == Gate::Outcome::tripped ? 1 : (worst == Gate::Outcome::undecided ? 3 : 0);
}

int run(const Arguments& arguments) {
  const auto write = std::array{
      to_text, to_json, to_csv}[choice_of("format", arguments.format, {"text", "json", "csv"})];
  std::vector<std::string> inputs = arguments.inputs;
  inputs.push_back(arguments.samples);
  const auto report = [&](const Record& record) {
    return to_html(record, arguments.command_line(record.seed));
  };
  std::vector<std::pair<std::string, std::function<std::string(const Record&)>>> writers = {
      {arguments.output.empty() ? "-" : arguments.output, write},
      {arguments.plot, to_svg},
      {arguments.report, report},
      {arguments.replicates, replicates_csv},
      {arguments.folds, folds_csv},
      {arguments.predictions, predictions_csv}};
  std::erase_if(writers, [](const auto& writer) { return writer.first.empty(); });
  std::vector<std::string> paths;
  for (const auto& writer : writers) paths.push_back(writer.first);
  check_outputs(paths, inputs);

  const Record record = compute(arguments);
  std::vector<Output> outputs;
  for (const auto& [path, text_of] : writers) outputs.push_back({path, text_of(record)});
  write_outputs(outputs);
  // CSV has no place for warnings or notes, and in a file they could go unseen.
  if (write == to_csv || !arguments.output.empty()) {
    for (const std::string& note : record.notes) std::fprintf(stderr, "%s\n", note.c_str());
    std::fputs(warnings_text(record).c_str(), stderr);
  }
  return exit_status(record);
}

}  // namespace
}  // namespace restrap::cli

int main(int count, char** words) {
  restrap::cli::exit_on_interrupt();
  restrap::cli::limit_memory_to_what_there_is();
  std::signal(SIGPIPE, SIG_DFL);  // a closed pipe ends it quietly, whatever the parent had set
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then an error like a full disk
  try {
    const auto arguments = restrap::cli::parse_arguments(count, words);
    return arguments ? restrap::cli::run(*arguments) : 0;
  } catch (const std::bad_alloc&) {
    std::fputs("restrap: There is not enough memory. Use fewer resamples, threads or rows.\n",
               stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "restrap: %s\n", error.what());
  }
  return restrap::cli::kBadInput;
}
