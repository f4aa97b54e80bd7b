#include <algorithm>
#include <csignal>
#include <cstdio>
#include <functional>
#include <new>

#include "arguments.hpp"
#include "memory.hpp"
#include "outputs.hpp"
#include "restrap/bindings.hpp"
#include "restrap/restrap.hpp"
#include "terminal.hpp"
#include "verb_table.hpp"

namespace restrap::cli {
namespace {

constexpr int kBadInput = 2;

Record compute(Arguments arguments) {
  tune_heap(arguments.verb->name);
  ProgressBar bar;
  const MemoryWatch guard = guard_container_memory(kBadInput);
  arguments.options.progress = [&](double done) { bar.show(done); };
  arguments.options.keep_replicates = !arguments.replicates.empty();
  return arguments.verb->run(arguments);
}

int exit_status(const Record& record) {
  Gate::Outcome worst = Gate::Outcome::passed;
  for (const Result& result : record.results) {
    if (result.gate) worst = std::max(worst, result.gate->outcome);
  }
  return worst == Gate::Outcome::tripped ? 1 : (worst == Gate::Outcome::undecided ? 3 : 0);
}

// For an output that is made in one piece.
auto whole(std::function<std::string(const Record&)> text_of) {
  return [text_of = std::move(text_of)](const Record& record, const Sink& sink) {
    sink(text_of(record));
  };
}

enum class Format : uint8_t { text, json, csv };

std::vector<Output> outputs_of(const Arguments& arguments, Format format) {
  Output result = {arguments.output.empty() ? "-" : arguments.output, whole(to_text)};
  if (format != Format::text) result.write = format == Format::json ? write_json : write_csv;
  const auto page = [&arguments](const Record& record) {
    return to_html(record, arguments.command_line(record.seed));
  };
  std::vector<Output> outputs = {result,
                                 {arguments.plot, whole(to_svg)},
                                 {arguments.report, whole(page)},
                                 {arguments.replicates, write_replicates},
                                 {arguments.folds, whole(folds_csv)},
                                 {arguments.predictions, whole(predictions_csv)}};
  std::erase_if(outputs, [](const Output& output) { return output.path.empty(); });
  return outputs;
}

int run(const Arguments& arguments) {
  const auto format = enum_of<Format>("format", arguments.format, {"text", "json", "csv"});
  const std::vector<Output> outputs = outputs_of(arguments, format);
  std::vector<std::string> inputs = arguments.inputs;
  inputs.push_back(arguments.samples);
  check_outputs(outputs, inputs);

  const Record record = compute(arguments);
  const auto has_none = [](const Result& result) { return result.replicates.empty(); };
  if (!arguments.replicates.empty() && std::ranges::all_of(record.results, has_none))
    fail("There are no replicates to save: this run of {} drew none.", record.command);
  write_outputs(outputs, record);
  // CSV has no place for warnings or notes, and in a file they could go unseen.
  if (format == Format::csv || !arguments.output.empty()) {
    for (const std::string& note : record.notes) std::fprintf(stderr, "%s\n", note.c_str());
    std::fputs(warnings_text(record).c_str(), stderr);
  }
  return exit_status(record);
}

}  // namespace
}  // namespace restrap::cli

int main(int count, char** words) {
  restrap::cli::exit_on_interrupt();
  restrap::limit_memory_to_what_there_is();

  std::signal(SIGPIPE, SIG_DFL);  // a closed pipe ends it quietly, whatever the parent had set
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then an error like a full disk
  try {
    const auto arguments =
        restrap::cli::parse_arguments({words + std::min(count, 1), words + count});
    return arguments ? restrap::cli::run(*arguments) : 0;
  } catch (const std::bad_alloc&) {
    std::fputs(restrap::cli::kOutOfMemory, stderr);
  } catch (const restrap::Error& error) {
    std::fprintf(stderr, "restrap: %s%s\n", error.what(),
                 error.code() != "frame-format" ? ""
                                                : " The Python package takes any pandas, Polars or "
                                                  "Arrow table, and a path that ends in .parquet.");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "restrap: %s\n", error.what());
  }
  return restrap::cli::kBadInput;
}
