#include "io/xlsx/workbook_parts.hpp"

#include <utf8proc.h>

#include <array>
#include <charconv>
#include <map>

#include "base/support/text.hpp"

namespace restrap {
namespace {

using Links = std::map<std::string, std::string, std::less<>>;

bool is_true(std::string_view flag) { return flag == "1" || flag == "true"; }

// Adds the parts that `part` refers to, under their identifiers and under their kinds. The last
// word of a kind is the same in strict and in transitional files.
Links links_of(Package& package, const std::string& part, Links links) {
  const std::string folder = part.substr(0, part.rfind('/') + 1);
  const auto open = [&](const Element& link) {
    const std::string path = part_name(link["Target"], folder);
    const std::string_view kind = link["Type"].substr(link["Type"].rfind('/') + 1);
    links[std::string(link["Id"])] = links["/" + std::string(kind)] = path;
  };
  package.read(folder + "_rels/" + part.substr(folder.size()) + ".rels", {open});
  return links;
}

std::vector<CellFormat> read_formats(Package& package, const std::string& part) {
  std::vector<CellFormat> formats;
  std::map<size_t, CellFormat> custom;
  bool is_in_cell_styles = false;
  const auto open = [&](const Element& element) {
    const size_t id = whole_number(element["numFmtId"], 0);
    if (element.name == "numFmt") custom.emplace(id, format_of_code(element["formatCode"]));
    if (element.name == "cellXfs") is_in_cell_styles = true;
    if (element.name != "xf" || !is_in_cell_styles) return;
    formats.push_back(custom.contains(id) ? custom[id] : built_in_format(id));
  };
  const auto close = [&](std::string_view name, std::string_view /*text*/) {
    if (name == "cellXfs") is_in_cell_styles = false;
  };
  package.read(part, {open, close});
  return formats;
}

std::vector<std::string> read_strings(Package& package, const std::string& part) {
  std::vector<std::string> strings;
  bool is_phonetic = false;
  const auto open = [&](const Element& element) {
    if (element.name == "si") strings.emplace_back();
    if (element.name == "si" || element.name == "rPh") is_phonetic = element.name == "rPh";
  };
  const auto close = [&](std::string_view name, std::string_view text) {
    if (name == "t" && !is_phonetic && !strings.empty()) strings.back() += unescaped(text);
  };
  package.read(part, {open, close});
  return strings;
}

}  // namespace

WorkbookParts::WorkbookParts(Package& package) {
  const std::string main =
      links_of(package, "", {{"/officeDocument", "xl/workbook.xml"}})["/officeDocument"];
  if (main.ends_with(".bin")) return;  // xlsb
  Links links = links_of(
      package, main, {{"/styles", "xl/styles.xml"}, {"/sharedStrings", "xl/sharedStrings.xml"}});
  const auto open = [&](const Element& element) {
    counts_from_1904 = counts_from_1904 || is_true(element["date1904"]);
    awaits_calculation = awaits_calculation || is_true(element["fullCalcOnLoad"]);
    if (element.name != "sheet") return;
    const std::string& part = links[std::string(element["id"])];
    if (part.find("chartsheets/") != std::string::npos) return;
    if (!first_shown && !is_one_of(element["state"], {"hidden", "veryhidden"})) {
      first_shown = names.size();
    }
    names.push_back(unescaped(element["name"]));
    sheets.push_back(part);
  };
  package.read(main, {open});
  formats = read_formats(package, links["/styles"]);
  strings = read_strings(package, links["/sharedStrings"]);
}

std::string unescaped(std::string_view text) {
  constexpr size_t kLength = std::string_view("_x000D_").size();
  std::string plain;
  for (size_t at = 0; (at = text.find("_x")) != text.npos && at + kLength <= text.size();) {
    const char* const last = &text[at + kLength - 1];
    uint16_t code = 0;
    const bool is_escape = std::from_chars(&text[at + 2], last, code, 16).ptr == last &&
                           *last == '_' && utf8proc_codepoint_valid(code);
    plain += text.substr(0, is_escape ? at : at + 1);
    text.remove_prefix(at + (is_escape ? kLength : 1));
    std::array<uint8_t, 4> bytes{};
    if (is_escape) plain.append(bytes.begin(), &bytes[utf8proc_encode_char(code, bytes.data())]);
  }
  return plain += text;
}

size_t whole_number(std::string_view text, size_t otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

}  // namespace restrap
