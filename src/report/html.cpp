#include <fmt/format.h>

#include "base/support/text.hpp"
#include "report/html_tables.hpp"
#include "report/markup.hpp"
#include "report/notes.hpp"
#include "restrap/report.hpp"

namespace restrap {
namespace {

// The policy is a second guard: even unescaped text could run no script and fetch nothing.
constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.5 Helvetica, Arial, sans-serif; color: #1a1a1a; background: #fff;
  max-width: 860px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em }
h2 { font-size: 1.1em; margin: 1.6em 0 .4em }
svg { max-width: 100%; height: auto }
.table { overflow-x: auto }
table { border-collapse: collapse; font-size: .9em; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .25em 1.1em .25em 0; border-bottom: 1px solid #ddd }
th { vertical-align: bottom; overflow-wrap: normal }
td { white-space: nowrap }
.warning { border-left: 4px solid #d55e00; background: #fdf3ec; padding: .5em .8em }
pre { background: #f4f4f4; padding: .7em; overflow-x: auto }
footer { color: #595959; font-size: .9em; margin-top: 2em }
@media print { td, pre { white-space: pre-wrap } svg, tr { break-inside: avoid } }
</style>
)";

std::string notes_html(const Record& record) {
  std::string text;
  for (const std::string& note : notes_and_reasons(record))
    text += "<li>" + escaped(note) + "</li>\n";
  return text.empty() ? "" : "<h2>Notes</h2>\n<ul>\n" + text + "</ul>\n";
}

// Its line ends are a part of it.
std::string command_html(std::string_view command) {
  std::string text;
  for (const std::string_view line : split(command, '\n')) text += escaped(line) + '\n';
  text.pop_back();
  return "<h2>To reproduce</h2>\n<pre>" + text + "</pre>\n";
}

}  // namespace

std::string to_html(const Record& record, const std::string& command) {
  std::string page(kHead);
  page += fmt::format("<title>restrap {0}</title>\n</head>\n<body>\n<h1>restrap {0}</h1>\n",
                      escaped(record.command));
  for (const Warning& warning : merged_warnings(record)) {
    page += fmt::format("<p class=\"warning\"><strong>Warning ({}):</strong> {}</p>\n",
                        escaped(warning.code), escaped(warning.message));
  }
  page += to_svg(record) + html_tables(record) + notes_html(record);
  if (!record.methods.empty()) page += "<h2>Methods</h2>\n<p>" + escaped(record.methods) + "</p>\n";
  if (!command.empty()) page += command_html(command);
  page += "<footer>restrap " + escaped(record.version);
  if (record.resamples > 0)
    page += ", " + counted(static_cast<double>(record.resamples), "resample");
  if (record.seed) page += fmt::format(", seed {}", *record.seed);
  return page + "</footer>\n</body>\n</html>\n";
}

}  // namespace restrap
