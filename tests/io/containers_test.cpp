#include <fmt/format.h>

#include <algorithm>

#include "helpers/assertions.hpp"
#include "io/limits.hpp"
#include "io/packing.hpp"
#include "io/reading.hpp"
#include "io/xlsx/cell_formats.hpp"
#include "io/xlsx/workbook_parts.hpp"

namespace restrap::testing {
namespace {

using namespace std::string_literals;

const std::string kHeader = R"(<row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c></row>)";

std::string zipped(const Parts& parts) {
  const TempFolder folder;
  write_zip(folder.path("zip"), parts);
  return read_file(folder.path("zip"));
}

std::string dose_row(int line, std::string_view type, std::string_view inside) {
  return fmt::format(
      R"(<row r="{0}"><c r="B{0}" t="inlineStr"><is><t>s{0}</t></is></c><c t="{1}">{2}</c></row>)",
      line, type, inside);
}

TEST(TableGzip, ReadsEveryMemberAndRefusesACutFile) {
  const std::string packed = gzipped("dose\n1.5\n2") + gzipped(".5\n3\n");
  EXPECT_EQ(doses_in(packed), Numbers({1.5, 2.5, 3}));
  EXPECT_REFUSED(doses_in(packed.substr(0, packed.size() - 3)), "cut short");
  EXPECT_TRUE(mentions(run_command({"ci", "-", "--format", "csv"}, packed).out, {",3,2.33333"}));
}

TEST(TableGzip, MayBePaddedWithZeros) {
  const std::string packed = gzipped("dose\n1\n2\n");
  EXPECT_EQ(doses_in(packed + std::string(100'000, '\0')), Numbers({1, 2}));
  EXPECT_REFUSED(doses_in(packed + "\0\0rest"s), "damaged");
}

TEST(TableEncoding, IsWhatTheOptionSays) {
  const Request request = {{{"\u00B5g"}}};
  const std::string wide = "\xFF\xFE\xB5\0g\0\r\0\n\0"s + "7\0\n\0"s;
  EXPECT_EQ(numbers_of(read_bytes(wide, request, {.path = "", .encoding = "utf-16"}), "\u00B5g"),
            Numbers({7}));
  EXPECT_EQ(read_bytes("\xB5g\n7\n", request, {.path = "", .encoding = "windows-1252"}).rows(), 1U);
  EXPECT_REFUSED(read_bytes(wide, request), "Line 1", "--encoding utf-16");
  EXPECT_REFUSED(read_bytes("x\0\n\0"s, request), "Line 1", "--encoding utf-16");
  EXPECT_REFUSED(doses_in("dose\n1\n\xE9", {.path = "", .encoding = "ascii"}), "Line 3", "ascii");
  EXPECT_REFUSED(doses_in("dose\n1\n", {.path = "", .encoding = "klingon"}), "'klingon'");
}

TEST(TableEncoding, KeepsALastLetterThatAnAccentCouldFollow) {
  const Table table = read_bytes("g\nab\nac", {{{"g", Request::View::labels}}},
                                 {.path = "", .encoding = "windows-1258"});
  EXPECT_EQ(labels_of(table, "g"), Texts({"ab", "ac"}));
}

TEST(TableWorkbook, ReadsSavedValuesOfEveryType) {
  const std::string rows =
      R"(<row r="1"><c r="A1" t="inlineStr"><is><t>ValidationRun 7</t></is></c></row>)" + kHeader +
      dose_row(4, "n", "<v>1.234</v>") + dose_row(5, "n", "<f>1+1</f><v>2.2000000000000002</v>") +
      dose_row(6, "str", "<f>X</f><v>3</v>") + dose_row(8, "e", "<v>#N/A</v>") +
      R"(<row r="9"><c r="B9" t="str"><v>last</v></c></row>)";
  const Table table = read_bytes(zipped(workbook(rows)), {.uses = {}, .all_numbers = true});
  EXPECT_TRUE(all_near(numbers_of(table, "dose"), Numbers{1.234, 2.2, 3, kNaN, kNaN}, 0));
  EXPECT_TRUE(mentions(table.place(3), {"line 8"}));

  const Table dated = read_bytes(zipped(workbook(R"(<row><c t="s"><v>2</v></c></row>
      <row><c s="1"><v>45352</v></c></row><row><c s="1"><v>45352.75</v></c></row>
      <row><c t="b"><v>1</v></c></row>)")),
                                 {{{"day", Request::View::labels}}});
  EXPECT_EQ(labels_of(dated, "day"), Texts({"2024-03-01", "2024-03-01 18:00:00.000", "TRUE"}));
}

TEST(TableWorkbook, RefusesWhatIsNoNumber) {
  const auto with = [](std::string_view type, std::string_view inside) {
    return zipped(workbook(kHeader + dose_row(4, "n", "<v>1.234</v>") + dose_row(5, type, inside)));
  };
  EXPECT_REFUSED(doses_in(with("e", "<v>#DIV/0!</v>")), "#DIV/0!", "line 5");
  EXPECT_REFUSED(doses_in(with("n", "<f>C4*2</f><v/>")), "=C4*2", "line 5");
  EXPECT_REFUSED(doses_in(with("str", "<v>2,5</v>")), "'2,5'", "line 5");
  EXPECT_EQ(doses_in(with("str", "<v>2,5</v>"), {.path = "", .decimal = ','}),
            Numbers({1.234, 2.5}));
  EXPECT_REFUSED(doses_in(with("s", "<v>99</v>")), "damaged");
  EXPECT_REFUSED(doses_in(with("n", "<v>1</v>").substr(0, 300)), "damaged");
  EXPECT_REFUSED(doses_in(zipped({{"a.csv", "dose\n1\n"}})), "not an xlsx");
}

TEST(TableWorkbook, TakesNoPlaceholderForAResult) {
  Parts parts =
      workbook(kHeader + dose_row(4, "n", "<v>0</v>") + dose_row(5, "n", "<f>C5</f><v>0</v>"));
  EXPECT_EQ(doses_in(zipped(parts)), Numbers({0, 0}));
  std::string& main = parts["xl/workbook.xml"];
  main.insert(main.rfind('<'), R"(<calcPr fullCalcOnLoad="1"/>)");
  EXPECT_REFUSED(doses_in(zipped(parts)), "'=C5'", "line 5", "recalculate");
}

TEST(TableWorkbook, AFormulaWithoutAValueIsNoLabel) {
  const auto labels_with = [](std::string_view type, std::string_view inside) {
    const std::string rows = kHeader + dose_row(4, "n", "<v>1</v>") + dose_row(5, type, inside);
    return labels_of(read_bytes(zipped(workbook(rows)), {{{"dose", Request::View::labels}}}),
                     "dose");
  };
  EXPECT_REFUSED(labels_with("n", "<f>C4+1</f><v/>"), "'=C4+1'", "line 5", "recalculate");
  EXPECT_REFUSED(labels_with("e", "<v>#GETTING_DATA</v>"), "line 5", "not a label");
  EXPECT_EQ(labels_with("e", "<v>#N/A</v>"), Texts({"1", "(missing)"}));
  EXPECT_EQ(labels_with("str", "<v>=A</v>"), Texts({"1", "=A"}));
  EXPECT_EQ(labels_with("n", "<v>9007199254740993</v>"), Texts({"1", "9007199254740993"}));
}

TEST(TableWorkbook, AnInlineStringCountsOnce) {
  EXPECT_EQ(
      doses_in(zipped(workbook(kHeader + dose_row(4, "inlineStr", "<v>3</v><is><t>3</t></is>") +
                               dose_row(5, "inlineStr", "<is><t>7</t></is><v>7</v>")))),
      Numbers({3, 7}));
}

TEST(TableWorkbook, ARowThatStartsWithAHashIsDataOrIsNamed) {
  const auto row = [](std::string_view label, std::string_view dose) {
    return fmt::format(R"(<row><c t="str"><v>{}</v></c><c t="str"><v>{}</v></c></row>)", label,
                       dose);
  };
  const std::string rows = row("id", "dose") + row("a", "1") + row("# 2", "2") +
                           row("# redone", "") + row("c", "3") + row("d", "4");
  const Table table = read_bytes(zipped(workbook(rows)), {{{"dose"}}});
  EXPECT_EQ(numbers_of(table, "dose"), Numbers({1, 2, 3, 4}));
  EXPECT_TRUE(mentions(notes_of(table), {"Left out 1 row", "# redone"}));
}

TEST(TableWorkbook, TakesIsoTimesAndEarlyDates) {
  const auto cells = [](const Texts& all, Request::View view) {
    std::string rows = R"(<row><c t="s"><v>2</v></c></row>)";
    for (const std::string& cell : all) rows += "<row><c " + cell + "</v></c></row>";
    return read_bytes(zipped(workbook(rows)), {{{"day", view}}});
  };
  EXPECT_EQ(numbers_of(cells({R"(t="d"><v>00:01:30.5)", R"(t="d"><v>PT26H1M)",
                              R"(t="d" s="2"><v>1899-12-31T01:00:00)"},
                             Request::View::numbers),
                       "day"),
            Numbers({90.5, 93660, 3600}));
  EXPECT_EQ(
      labels_of(cells({R"(t="d"><v>2024-03-01T00:00:00)", R"(s="1"><v>45352)", R"(s="1"><v>-363)"},
                      Request::View::labels),
                "day"),
      Texts({"2024-03-01", "2024-03-01", "1899-01-01"}));
}

TEST(TableWorkbook, ItsPartsMayBeNamedInOtherWays) {
  Parts parts;
  for (const auto& [name, text] : workbook(kHeader + dose_row(4, "n", "<v>7</v>"))) {
    std::string spelled = name;
    std::ranges::replace(spelled, '/', '\\');
    parts[spelled] = text;
  }
  for (const char* target : {"./worksheets/a.xml", "../xl/worksheets/a.xml", "worksheets\\a.xml"}) {
    parts[R"(xl\_rels\workbook.xml.rels)"] =
        fmt::format(R"(<Relationship Id="a" Target="{}"/>)", target);
    EXPECT_EQ(doses_in(zipped(parts)), Numbers({7})) << target;
  }
}

TEST(TableWorkbook, AMergedLabelCoversItsRowsAndAMergedNumberCountsOnce) {
  Parts parts = workbook("");
  parts["xl/worksheets/a.xml"] = worksheet(
      kHeader + dose_row(4, "n", "<v>1</v>") + R"(<row r="5"><c r="C5"><v>2</v></c></row>)" +
          dose_row(6, "n", "<v>3</v>") + dose_row(7, "n", "") +
          R"(<row r="8"><c r="C8"><v>5</v></c></row>)",
      R"(<mergeCells><mergeCell ref="B4:B5"/><mergeCell ref="C6:C7"/><mergeCell ref="B2:B3"/>
         </mergeCells>)");
  const Table table = read_bytes(zipped(parts), {{{"dose"}, {"id", Request::View::labels}}});
  EXPECT_EQ(labels_of(table, "id"), Texts({"s4", "s4", "s6", "s7", "(missing)"}));
  EXPECT_TRUE(all_near(numbers_of(table, "dose"), Numbers{1, 2, 3, kNaN, 5}, 0));
}

TEST(TableWorkbook, FormatsTellDatesAndTimesFromNumbers) {
  for (const char* code : {"General", "0.00E+00", "[Red]0.0", "0 days", "_d#,##0", "\"d\"0", "@"})
    EXPECT_EQ(format_of_code(code), CellFormat::number) << code;
  for (const char* code : {"mmm", "[$-409]D-MMM;@", "yyyy-mm-dd hh:mm:ss.000"})
    EXPECT_EQ(format_of_code(code), CellFormat::date) << code;
  for (const char* code : {"[mm]", "[h]:mm", "mm:ss.00", "h:mm\\ AM/PM"})
    EXPECT_EQ(format_of_code(code), CellFormat::time) << code;
  EXPECT_EQ(built_in_format(31), CellFormat::date);
  EXPECT_EQ(date_text(1, false), "1900-01-01");
  EXPECT_EQ(date_text(61, false), "1900-03-01");
  EXPECT_EQ(date_text(0, true), "1904-01-01");

  const Table table = read_bytes(
      zipped(workbook(kHeader + R"(<row><c r="C4" s="2"><v>1.0474537037037037E-3</v></c></row>)")),
      {{{"dose"}}});
  EXPECT_EQ(numbers_of(table, "dose"), Numbers({90.5}));
  EXPECT_TRUE(mentions(notes_of(table), {"dose", "seconds"}));
}

TEST(TableWorkbook, EscapesStandForCharacters) {
  EXPECT_EQ(unescaped("a_x000D_\n_x00e9_"), "a\r\n\u00E9");
  EXPECT_EQ(unescaped("_x005F_x0041_"), "_x0041_");
  EXPECT_EQ(unescaped("pos_x_xD800_a_x12"), "pos_x_xD800_a_x12");
}

TEST(TableWorkbook, FindsItsPartsByTheirLinks) {
  const auto link = [](std::string_view id, std::string_view kind, std::string_view target) {
    return fmt::format(R"(<Relationship Id="{}" Type="urn:x/{}" Target="{}"/>)", id, kind, target);
  };
  const Parts parts = {
      {"_rels/.rels", link("a", "officeDocument", "/book/main2.xml")},
      {"book/main2.xml", workbook("")["xl/workbook.xml"]},
      {"book/_rels/main2.xml.rels",
       "<r>" + link("a", "worksheet", "s.xml") + link("b", "sharedStrings", "t.xml") + "</r>"},
      {"book/t.xml", "<sst><si><t>id</t></si><si><t>d_x006F_se</t></si></sst>"},
      {"book/s.xml", worksheet(kHeader + dose_row(4, "n", "<v>7</v>"))}};
  EXPECT_EQ(doses_in(zipped(parts)), Numbers({7}));
}

TEST(TableWorkbook, ChoosesASheetByNameOrNumber) {
  Parts parts = workbook(kHeader + dose_row(4, "n", "<v>1</v>"));
  parts["xl/workbook.xml"] = R"(<x:workbook><x:sheets><x:sheet name="Old" state="hidden" r:id="a"/>
                                <x:sheet name="Day 2" r:id="b"/></x:sheets></x:workbook>)";
  parts["xl/worksheets/b.xml"] = worksheet(kHeader + dose_row(4, "n", "<v>2</v>"));
  const std::string book = zipped(parts);
  EXPECT_EQ(doses_in(book), Numbers({2}));
  EXPECT_TRUE(mentions(notes_of(read_bytes(book, {})), {"'Day 2'", "⟦sheet⟧", "Old"}));
  EXPECT_EQ(doses_in(book, {.path = "", .sheet = "old"}), Numbers({1}));
  EXPECT_EQ(doses_in(book, {.path = "", .sheet = "2"}), Numbers({2}));
  EXPECT_REFUSED(doses_in(book, {.path = "", .sheet = "3"}), "no sheet", "Old, Day 2");
  EXPECT_REFUSED(doses_in(book, {.path = "", .sep = ';'}), "--sep does not apply");
  EXPECT_REFUSED(doses_in("dose\n1\n", {.path = "", .sheet = "1"}), "--sheet does not apply");
}

TEST(TableLimits, AreRefusedByName) {
  EXPECT_REFUSED(doses_in("dose\n" + std::string(kLargestCell + 1, '1')), "Line 2", "1 MB");
  EXPECT_REFUSED(doses_in("dose" + std::string(kMostColumns, ',')), "100,000 columns");
  Parts parts = workbook(kHeader);
  parts["xl/worksheets/a.xml"] = R"(<!DOCTYPE a [<!ENTITY b "c">]><worksheet>&b;</worksheet>)";
  EXPECT_REFUSED(doses_in(zipped(parts)), "damaged");

  // One long string, which cell after cell refers to.
  std::string rows;
  for (int row = 0; row < 100; ++row) rows += R"(<row><c t="s"><v>0</v></c></row>)";
  parts = workbook(rows);
  parts["xl/sharedStrings.xml"] =
      "<sst><si><t>" + std::string(kLargestCell, 'a') + "</t></si></sst>";
  EXPECT_REFUSED(read_bytes(zipped(parts), {}), "200 times");
}

}  // namespace
}  // namespace restrap::testing
