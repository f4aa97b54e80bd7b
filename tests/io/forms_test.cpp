#include <fmt/format.h>

#include <random>

#include "data/table/features.hpp"
#include "data/table/times.hpp"
#include "helpers/assertions.hpp"
#include "io/packing.hpp"
#include "io/reading.hpp"

namespace restrap::testing {
namespace {

const Numbers kDoses = {1.5, 2.5, 3, 4};
const Request kBare = {.uses = {}, .all_numbers = true};
const Request kGroups = {{{"g", Request::View::labels}}};

// What a statistic that names no column would work on.
Numbers only_numbers_in(std::string_view text) {
  const Table table = read_bytes(text, kBare);
  Texts numeric;
  for (const std::string& name : table.names()) {
    if (table.column(name).has_number) numeric.push_back(name);
  }
  EXPECT_EQ(numeric.size(), 1U) << text;
  return numbers_of(table, numeric.at(0));
}

TEST(TableForms, ReadAlikeWhetherOrNotTheColumnIsNamed) {
  for (const char* text : {
           "id;dose\r\na;1,5\r\nb;2,5\r\nc;3\r\nd;4\r\n",
           "id\tdose\ra\t1,5\rb\t2,5\rc\t3\rd\t4",
           "| id | dose |\n|:---|---:|\n| a | 1.5 |\n| b | 2.5 |\n| c | 3 |\n| d | 4 |\n",
           "```\nid    dose\na     1,5\nb\t\t2,5\nc       3\nd     4\n```\n",
           "full name   dose\nAnn Lee     1.5\nBo Yu Li    2.5\nCy          3\nDi Fox      4\n",
           "sep=:\nid:dose\na:1.5\nb:2.5\nc:3\nd:4\n",
           "\uFEFF\"id\",\"Dose \"\n\"a, b\",\" 1.5\"\n\"c\nd\",2.5\n5\" pipe,3\n\"\"\"\",4\n",
           "dose\n1,5\n2,5\n3\n4\n",
           "dose\n1,5\n2,5\n3,0\n4,0\n",
           "ValidationRun 7, day 2\n\ndose\n\"1,5\"\n\n\"2,5\"\n\n3\n\n4\n",
           "\"ValidationRun\" 7, day 2\nrun 2, by Ann\nid;dose\na;1,5\nb;2,5\nc;3,0\nd;4,0\n",
           "Operator,Ann\nSamples,4\n\nid,dose\na,1.5\nb,2.5\nc,3\nd,4\n",
           "Sample,Sample,Measured\nid,sex,dose\na,F,1.5\nb,M,2.5\nc,M,3\nd,M,4\n",
           "# a, \"b\" c\nid,dose\na,1.5\n# b,9\nb,2.5\n#later\nc,3\nd,4\n# end\n",
           "id,dose\n#1,1.5\n#2,2.5\n#3,3\n#4,4\n",
           ",,,\n,Title,,\n,,,\n,id,dose,\n,a,1.5,\n,b,2.5,check\n,c,3,\n,d,4,\n,,,\n",
           "id,dose\na,1.5,\nb,2.5,\nc,3,\nd,4,\n",
           "id,dose,\na,1.5\nb,2.5\nc,3\nd,4\n",
           "\"\",\"dose\"\n\"1\",1.5\n\"2\",2.5\n\"3\",3\n\"4\",4\n",
           "\"dose\"\n\"1\" 1.5\n\"2\" 2.5\n\"3\" 3\n\"4\" 4\n",
           "\"dose\"\n\"1\",1.5\n\"2\",2.5\n\"3\",3\n\"4\",4\n",
           "  id dose\n1  a  1.5\n2  b  2.5\n3  c  3.0\n4  d  4.0\n",
           "id,dose\n,mg/kg\na,1.5\nb,2.5\nc,3\nd,4\n",
           "id,dose\n,-\na,1.5\nb,2.5\nc,3\nd,4\n",
           "dose\n[\u00B5g]\n1.5\n2.5\n3\n4\n",
           "id,dose\na,1.5\nb,2.5\nid,dose\nc,3\nd,4\n",
           "dose,id\n1.5,a\n2.5,b\n3,c\n4,d\n\n11,Grand total:\n",
           "id,dose\na,1.5\nb,2.5\nc,3\nd,4\nMean,2.8\nSD,1.04\nN,4\n",
           "id,dose\na,1.5\nb,2.5\nc,3\nd,4\nN,4\nAverage,3\n",
           "id,dose\na,1.5\nb,2.5\nc,3\nd,4\n,11\n",
           "dose\n1.5\n2.5\n3\n4\n11\n",
           "id,dose\na,1.5\nb,2.5\nc,3\nMax,4\n",
           "id,dose\nfree,1.5\ntotal,2.5\nfree,3\ntotal,4\n",
           "id,dose\na,$1.50\nb,$2.50\nc,$3.00\nd,$4.00\n",
           "id,dose\na,150%\nb,250 %\nc,300%\nd,400%\n",
           "tags,dose\na;b,+1.5\nc;d,25e-1\ne;f,3.\ng;h,04\n",
           "run name,dose\nRun 2024,1.5\nRun 2025,2.5\nRun 2026,3\nRun 2027,4\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(EXPECT_EQ(doses_in(text), kDoses));
    EXPECT_NO_THROW(EXPECT_EQ(only_numbers_in(text), kDoses));
  }
}

TEST(TableForms, ANamedColumnFindsItsHeader) {
  for (const char* text : {
           "Details,Values\nid,dose\na,1.5\nb,2.5\nc,3\nd,4\n",
           "ValidationRun 7\ndose\n1.5\n2.5\n3\n4\n",
           "dose\nid,dose\na,1.5\nb,2.5\nc,3\nd,4\n",
           "# t dose\n0 1.5\n1 2.5\n2 3\n3 4\n",
           "#,dose\n1,1.5\n2,2.5\n3,3\n4,4\n",
           "id,,dose\na,1,1.5\nb,2,2.5\nc,3,3\nd,4,4\n",
           "id,dose\n1,1.5\n2,2.5\n3,3\n4,4\nTotal,11\n",
           "age,sex\n31,F\n45,M\n27,F\n\nid,dose\na,1.5\nb,2.5\nc,3\nd,4\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(EXPECT_EQ(doses_in(text), kDoses));
  }
}

TEST(TableForms, AFirstRowOfDataIsNoHeader) {
  for (const char* text :
       {"1.5\n2.5\n3\n4", "1,5\n2,5\n3\n4\n", "a,1.5\nb,2.5\nc,3\nd,4\n",
        "Timings\n\n1.5\n2.5\n3\n4\n", "# t\nrun a 1.5\nrun b 2.5\nrun c 3\nrun d 4\n",
        "country,2020\na,1.5\nb,2.5\nc,3\nd,4\n"}) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(EXPECT_EQ(only_numbers_in(text), kDoses));
  }
  EXPECT_EQ(only_numbers_in("yes\nno\nYES\n"), Numbers({1, 0, 1}));
  EXPECT_EQ(only_numbers_in("y\nTRUE\nF\n0\n"), Numbers({1, 0, 0}));
  EXPECT_EQ(only_numbers_in("1\n2\n3\n4\n10\n"), Numbers({1, 2, 3, 4, 10}));
  EXPECT_EQ(only_numbers_in("x,note\n1,redone\n2,\n3,\n6,\n"), Numbers({1, 2, 3, 6}));
  EXPECT_EQ(read_bytes("id,g\na,polyA RNA\nb,total RNA\n", kGroups).rows(), 2U);
  EXPECT_EQ(only_numbers_in("7"), Numbers({7}));
  EXPECT_EQ(numbers_of(read_bytes("1;2\n3;4\n", {{{"x2"}}}), "x2"), Numbers({2, 4}));
  EXPECT_REFUSED(only_numbers_in("<0.1\n2\n3\n"), "'<0.1'", "line 1");
  EXPECT_REFUSED(only_numbers_in("1,5\n2,5\n3,5\n"), "Line 1", "--decimal");
}

TEST(TableNumbers, TheFileSettlesWhichMarkIsDecimal) {
  const Numbers expected = {1234, 987.5, -1234567};
  for (const char* text : {
           "id,dose\na,\"1,234\"\nb,987.5\nc,\"-1,234,567\"\n",
           "id;dose\na;1.234\nb;987,5\nc;-1.234.567\n",
           "id;dose\na;1\u00A0234\nb;987,5\nc;\u22121\u202F234\u202F567\n",
           "id\tdose\na\t1'234\nb\t987.5\nc\t-12,34,567\n",
           "dose\n1,234\n987.5\n-1,234,567\n",
           "dose\n1 234\n987,5\n-1 234 567\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_NO_THROW(EXPECT_EQ(doses_in(text), expected));
  }
  EXPECT_EQ(doses_in("w;dose\n0,5;1.234\n1;2.345\n"), Numbers({1234, 2345}));
  EXPECT_EQ(doses_in("w;dose\n0.5;1.234\n1;2.345\n"), Numbers({1.234, 2.345}));
  EXPECT_EQ(doses_in("w;dose\na;1,234\nb;2,345\n"), Numbers({1.234, 2.345}));
  EXPECT_EQ(doses_in("w\tdose\na\t1.234\nb\t2.345\n"), Numbers({1.234, 2.345}));
}

TEST(TableNumbers, WhatItDoesNotSettleIsRefusedUntilAnOptionDoes) {
  for (const char* text : {"dose\n1,234\n2,345\n", "id\tdose\na\t1,234\nb\t2,345\n"}) {
    EXPECT_REFUSED(doses_in(text), "'1,234'", "line 2", "1234", "1.234", "--decimal");
    EXPECT_EQ(doses_in(text, {.path = "", .decimal = ','}), Numbers({1.234, 2.345}));
    EXPECT_EQ(doses_in(text, {.path = "", .decimal = '.'}), Numbers({1234, 2345}));
  }
  EXPECT_REFUSED(doses_in("id;dose\na;1.234\nb;987\n"), "'1.234'", "--decimal");
  EXPECT_REFUSED(doses_in("id;dose\na;1.5\nb;2,5\nc;3.5\n"), "'2,5'", "line 3", "alike");
  EXPECT_REFUSED(doses_in("id,dose\na,15%\nb,25%\nc,30\n"), "'30'", "line 4", "percent");
  std::string late = "id\tdose\n";
  for (int row = 0; row < 2000; ++row) late += "a\t1\n";
  EXPECT_REFUSED(doses_in(late + "a\t1,250\n"), "line 2002", "--decimal");
}

TEST(TableNumbers, MissingValuesHaveManySpellings) {
  const Numbers read =
      doses_in("id,dose\na,1\nb,\nc,NA\nd,n/a\ne,#N/A\nf,NaN\ng,.\nh,-\ni,None\nj,2");
  EXPECT_TRUE(all_near(read, Numbers{1, kNaN, kNaN, kNaN, kNaN, kNaN, kNaN, kNaN, kNaN, 2}));
}

TEST(TableRefusals, NameTheLineAndTheCause) {
  for (const auto& [text, words] : std::vector<std::pair<const char*, Texts>>{
           {"dose\n1\n#DIV/0!\n3\n", {"'#DIV/0!'", "line 3"}},
           {"dose\n<0.1\n2\n3\n", {"'<0.1'", "line 2"}},
           {"id,dose\na,n.d.\nb,2\nc,3\n", {"'n.d.'", "line 2"}},
           {"id,dose\na,5 mg\nb,2\nc,3\n", {"'5 mg'", "line 2"}},
           {"id,dose\na,1.5\nb,TRUE\nc,3\n", {"'TRUE'", "line 3"}},
           {"id,dose\r\n\"a\r\nb\",1\r\n\r\nc,Inf\r\n", {"'Inf'", "line 5"}},
           {"id,dose\na,1\nb,2,5\nc,3\n", {"Line 3", "3 cells"}},
           {"id,dose\na,1\nb\nc,3\n", {"Line 3", "1 cell"}},
           {"id,dose\n1\n2\n3\n4,5\n", {"Line 2", "1 cell"}},
           {"id,dose,\na,1,\nb,2,5,\nc,3,\n", {"Line 3", "4 cells"}},
           {"id,dose\na,1,5\nb,2,5\nc,3,5\n", {"Line 2", "3 cells"}},
           {"id dose\na 1\nb\nc 3\n", {"Line 3", "NA"}},
           {"id,dose\n\"a,1\nb,2\nc,3\n", {"Line 2", "quote"}},
           {"id,dose\na,0\n\"b,1\nc,2\n\"d\",3\n", {"Line 3", "quote"}},
           {"id,dose\na,1\n\"b\"c,2\nd,3\n", {"Line 3", "quote"}},
           {"id,dose\na,1\n#b,2\nc,3\nd,4\n", {"Line 3", "comment"}},
           {"id,dose\na,1.5\nb,2.5\nTotal,7\n", {"Line 4", "Total"}},
           {"id,dose\na,1\nb,2\nA total,3\nc,4\nd,5\nB total,9\n", {"Line 4", "total"}},
           {"id,dose\na,1\nb,2\nrun_mean,1.5\nc,4\nd,5\n", {"Line 4", "average"}},
           {"id,dose\nTotal,6\na,1\nb,2\nc,3\n", {"Line 2", "total"}},
           {"id,dose\na,1\nb,2\nMax,9\nTotal,12\n", {"Line 5", "summary"}},
           {"id,dose\na,1\nb,2\n\nid,age\na,31\nb,45\n", {"'age'", "line 5"}},
           {"dose,dose\n1,2\n", {"More than one"}},
           {"id,dose\n", {"no rows"}},
           {"", {"no rows"}},
           {"id,dose\na,1\nb\xE9,2\n", {"Line 3", "--encoding"}},
           {"PAR1\x15\x04", {"Parquet", "CSV"}},
       }) {
    const char* bytes = text;
    EXPECT_TRUE(refuses([&] { doses_in(bytes); }, words)) << text;
  }
}

// Inputs that once crashed the reader under the fuzzer.
TEST(TableRefusals, CoverWhatFuzzingFound) {
  using namespace std::string_view_literals;
  const auto header_last =
      "Tr-02;2ri4-1.234-02;2ri4-03-,1e,\rri4-03-01 14,,5;\u00A5\nTo/\0a4,5;\u00A5\n"sv;
  EXPECT_REFUSED(read_bytes(header_last, kBare), "no rows");
}

TEST(TableNotes, SayWhatWasLeftOut) {
  const Table table =
      read_bytes("ValidationRun 7\n\nid;dose\n;mg\na;1,5\nb;2,5\nTotal;4\n", {{{"dose"}}});
  EXPECT_TRUE(mentions(notes_of(table), {"line 1", "ValidationRun 7", "line 4", "units",
                                         "decimal mark", "line 7", "Total"}));
  EXPECT_TRUE(mentions(table.place(1), {"line 6"}));
  EXPECT_EQ(notes_of(read_bytes("id,dose\na,1\n", kBare)), "");
}

TEST(TableLabels, SpellingsMergeUnderTheCommonest) {
  const Table table =
      read_bytes("g\nCONTROL\ncontrol\n control\u00A0\nCafe\u0301\nCAF\u00C9\n", kGroups);
  EXPECT_EQ(labels_of(table, "G"),
            Texts({"control", "control", "control", "Caf\u00E9", "Caf\u00E9"}));
  EXPECT_TRUE(mentions(notes_of(table), {"'CONTROL' into 'control'"}));
  EXPECT_EQ(labels_of(read_bytes("g;x\n1;1\n1,0;1\n0,5;1\n10;1\n", kGroups), "g"),
            Texts({"1", "1", "0.5", "10"}));
}

TEST(TableLabels, WhatDiffersOnPurposeStaysApart) {
  EXPECT_EQ(labels_of(read_bytes("g\nAA\nAa\naa\n", kGroups), "g"), Texts({"AA", "Aa", "aa"}));
  EXPECT_EQ(labels_of(read_bytes("g,x\nnone,1\n-,1\nNa,1\nNA,1\n1.1,1\n1.10,1\n", kGroups), "g"),
            Texts({"none", "-", "Na", "(missing)", "1.1", "1.10"}));
  const Table table =
      read_bytes("g,h\nnone,yes\nlow,no\nhigh,no\n", {.uses = {}, .all_either = true});
  EXPECT_EQ(labels_of(table, "g"), Texts({"none", "low", "high"}));
  EXPECT_EQ(labels_of(table, "h"), Texts({"yes", "no", "no"}));
}

TEST(TableLabels, OfADataFrameAreTakenAsTheyAre) {
  const Texts levels = {"unused", "Europe", "NA", "EUROPE"};
  const std::vector<int32_t> places = {2, -1, 1, 3, 2, -1};
  const Column::Deferred column = {6, [&](bool) { return Column::Coded{places, levels}; }};
  const Table table = load_table({Column("g", column)}, kGroups);
  EXPECT_EQ(labels_of(table, "g"),
            Texts({"NA", "(missing)", "Europe", "EUROPE", "NA", "(missing)"}));
  EXPECT_EQ(table.labels("g").levels, Texts({"NA", "Europe", "EUROPE"}));
}

TEST(TableLabels, ManyAreNumberedAsTheyFirstAppear) {
  Numbers values;
  for (int row = 0; row < 10'000; ++row) values.push_back(row % 3001 * 0.5);
  const Labels labels = load_table({{"g", values}}, kGroups).labels("g");
  ASSERT_EQ(labels.levels.size(), 3001U);
  for (size_t row = 0; row < values.size(); ++row) ASSERT_EQ(labels.codes[row], row % 3001);
}

TEST(TableColumns, MayEndAtDifferentRows) {
  const Request request = {.uses = {{"a"}, {"b"}}, .uneven_columns = true};
  for (const char* text : {"a,b\n1,5\n2\n3\n4\n", "a;b\n1;5\n2;\n3;\n4;\n",
                           "b\ta\n5\t1\n\t2\n\t3\n\t4\n", "Assay\na,b\n1,5\n2\n3\n4\n"}) {
    const Table table = read_bytes(text, request);
    EXPECT_EQ(numbers_of(table, "a"), Numbers({1, 2, 3, 4})) << text;
    EXPECT_TRUE(all_near(numbers_of(table, "b"), Numbers{5, kNaN, kNaN, kNaN})) << text;
  }
  const Numbers longer = {1, 2, 3};
  const Numbers shorter = {5};
  EXPECT_TRUE(all_near(numbers_of(load_table({{"b", shorter}, {"a", longer}}, request), "b"),
                       Numbers{5, kNaN, kNaN}));
  const Request doses = {.uses = {{"0"}, {"10"}}, .uneven_columns = true};
  EXPECT_EQ(numbers_of(read_bytes("0,10\n1,2\n3,4\n", doses), "10"), Numbers({2, 4}));
  EXPECT_REFUSED(read_bytes("a  b\n1  5\n   6\n2  7\n", request), "Line 3", "NA");
  EXPECT_REFUSED(read_bytes("a,,b,\n1,2,3,4\n5,6,7,8\n", request), "'a'", "no heading");
}

TEST(TableColumns, AMatrixKeepsItsRowNamesAndNumberedSamples) {
  const TempFolder folder;
  const File sheet = {folder.write("sheet.csv", "sample,class\n2,b\n1,a\n")};
  for (const char* text :
       {"gene,1,2\nDl,1.5,2.5\ndl,3,4\n", "1\t2\nDl\t1.5\t2.5\ndl\t3\t4\n",
        "1,2,gene\n1.5,2.5,Dl\n3,4,dl\n", "\"\",\"1\",\"2\"\nDl,1.5,2.5\ndl,3,4\n"}) {
    const FeatureTable loaded = load_features(File{folder.write("matrix", text)}, sheet, {});
    EXPECT_EQ(loaded.features, Texts({"Dl", "dl"})) << text;
    EXPECT_TRUE(all_near(loaded.samples.at(0), Numbers{2.5, 4})) << text;
  }
}

TEST(TableTimes, DatesAreOrderedWhereTheColumnSettlesIt) {
  const auto days_between = [](const std::string& first, const std::string& second) {
    const Table table = read_bytes("g;x\n" + first + ";1\n" + second + ";2\n", kGroups);
    const Numbers times = times_of_levels(table, "g");
    return (times.at(1) - times.at(0)) / 86400;
  };
  EXPECT_EQ(days_between("2024-02-28", "2024-03-01"), 2);
  EXPECT_EQ(days_between("28.02.2024", "01.03.2024"), 2);
  EXPECT_EQ(days_between("2/28/24", "3/1/24"), 2);
  EXPECT_EQ(days_between("28-Feb-24", "1-Mar-24"), 2);
  EXPECT_EQ(days_between("February 28, 2024", "Mar 1, 2024"), 2);
  EXPECT_EQ(days_between("2024-03-01T00:00:00Z", "2024-03-01T14:00:00+02:00"), 0.5);
  EXPECT_EQ(days_between("12:00 AM", "6:00 PM"), 0.75);
  EXPECT_EQ(days_between("2023 Q4", "2024-Q1"), 92);
  EXPECT_REFUSED(days_between("01/02/2024", "02/01/2024"), "day or the month", "line 2");
}

// One random table, in one random mix of the forms above.
struct Saving {
  explicit Saving(unsigned seed) : random(seed) {
    const Texts separators = {",", ";", "\t", "|", "   ", " "};
    separator = separators[below(separators.size())];
    has_commas = below(2) == 0;
    groups_thousands = below(3) == 0;
    quotes_all = below(3) == 0;
    line_end = Texts{"\n", "\r\n", "\r"}[below(3)];
    label_first = below(2) == 0;
    if (below(4) == 0) text = "\uFEFF";
    if (below(4) == 0) text += "# exported, by hand" + line_end;
    if (below(4) == 0) text += "ValidationRun 7" + line_end + line_end;
    add_row("G", "Dose", "w");
    if (below(4) == 0) add_row("-", "mg", "(kg)");
    int64_t total = 0;
    for (size_t row = 0, rows = 2 + below(below(10) == 0 ? 1500 : 20); row < rows; ++row) {
      const auto hundredths = static_cast<int64_t>(below(below(2) == 0 ? 1000 : 1e9)) - 300;
      total += hundredths;
      doses.push_back(static_cast<double>(hundredths) / 100);
      labels.push_back(Texts{"a", "b c", "d,e;f", "5\" g", "\u00E9"}[below(5)]);
      add_row(labels.back(), number(hundredths), std::to_string(below(50)));
      if (below(30) == 0) text += line_end;
    }
    if (below(4) == 0) add_row("Total", number(total), "NA");
  }

  size_t below(size_t count) { return random() % count; }

  std::string number(int64_t hundredths) const {
    std::string digits = std::to_string(std::abs(hundredths) / 100);
    for (size_t end = digits.size(); groups_thousands && end > 3; end -= 3) {
      digits.insert(end - 3, has_commas ? "." : ",");
    }
    return fmt::format("{}{}{}{:02}", hundredths < 0 ? "-" : "", digits, has_commas ? ',' : '.',
                       std::abs(hundredths) % 100);
  }

  std::string cell(const std::string& plain) const {
    if (!quotes_all && plain.find_first_of(separator + '"') == std::string::npos) return plain;
    std::string quoted = "\"";
    for (const char c : plain) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
  }

  void add_row(const std::string& label, const std::string& dose, const std::string& other) {
    text += cell(label_first ? label : other) + separator + cell(dose) + separator +
            cell(label_first ? other : label) + line_end;
  }

  std::mt19937 random;
  std::string separator, line_end, text;
  bool has_commas, groups_thousands, quotes_all, label_first;
  Numbers doses;
  Texts labels;
};

TEST(TableProperty, AnyTableInAnyFormReadsBackTheSame) {
  for (unsigned seed = 0; seed < 500 && !HasFailure(); ++seed) {
    const Saving saving(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, saving.text.substr(0, 400)));
    const bool names_dose = seed % 2 == 0;
    const Request request = {.uses = names_dose ? std::vector<Request::Use>{{"dose"}} : kBare.uses,
                             .all_either = true};
    EXPECT_NO_THROW({
      const Table table = read_bytes(seed % 5 == 0 ? gzipped(saving.text) : saving.text, request);
      EXPECT_EQ(numbers_of(table, "dose"), saving.doses);
      EXPECT_EQ(labels_of(table, "g"), saving.labels);
    });
  }
}

}  // namespace
}  // namespace restrap::testing
