// What instruments, survey tools and data frames put around a table, and in its cells.
#include <fmt/format.h>

#include "data/table/features.hpp"
#include "data/table/times.hpp"
#include "helpers/assertions.hpp"
#include "io/reading.hpp"

namespace restrap::testing {
namespace {

const Numbers kDoses = {1.5, 2.5, 3, 4};
const std::string kTable = "well,id,dose\n1,a,1.5\n2,b,2.5\n3,c,3\n4,d,4\n";
const Request kBare = {.uses = {}, .all_numbers = true};

std::string settings(int count, std::string_view line) {
  std::string text;
  for (int index = 0; index < count; ++index) text += fmt::format(fmt::runtime(line), index);
  return text;
}

TEST(TableSurroundings, SettingsAreLeftOutWithANote) {
  for (const std::string& text : {
           settings(30, "Setting {},on\n") + "dose,auto\nCycles,40\n\n" + kTable,
           settings(30, "Setting {},on,\n") + "dose,0.2,\n,,\n" + kTable,
           settings(3, "Gain {0},{0}\n") + "[Results]\n" + kTable,
           settings(40, "* Option {} = a, b\n") + kTable,
           kTable + "\n" + settings(30, "Option {} = on\n"),
           kTable + "\nOperator,Ann\nThreshold,0.2\n",
           kTable + ",,\nOperator,Ann,\ndose:,0.2,\n",
           kTable + "Source: the lab, day 2, run 7, by Ann\n",
           kTable + "!table_end\n",
       }) {
    SCOPED_TRACE(text);
    for (const Request& request : {kBare, Request{{{"dose"}}}}) {
      EXPECT_NO_THROW({
        const Table table = read_bytes(text, request);
        EXPECT_EQ(numbers_of(table, "dose"), kDoses);
        EXPECT_TRUE(mentions(notes_of(table), {"Left out", " the table"}));
      });
    }
  }
}

TEST(TableSurroundings, DataIsNeverTakenForThem) {
  EXPECT_REFUSED(doses_in(kTable + "5,e"), "Line 6", "2 cells");
  EXPECT_REFUSED(doses_in(kTable + "\nDay 2\n5,e,6\n"), "Line 7", "1 cell");
  EXPECT_REFUSED(doses_in(kTable + "\n5,e,n.d.\n"), "'n.d.'");
  EXPECT_EQ(doses_in("id,dose,note\na,1.5,\nb,2.5,ok\n,,\nc,3,\nd,4,\n"), kDoses);
  EXPECT_EQ(doses_in("id,dose\na,1.5\n\nid,dose\nb,2.5\nc,3\nd,4\n"), kDoses);
  EXPECT_EQ(doses_in("id,dose\na,1.5\nb,2.5\nc,3\nd,4\n\nn=1,5\n"), Numbers({1.5, 2.5, 3, 4, 5}));
  EXPECT_REFUSED(read_bytes("dose\n1\n2\n3\n\nstat,value\nlow,1\n", kBare).numbers("dose"),
                 "ine 6");
  const Request by_arm = {.uses = {{"arm", Request::View::labels}}, .all_numbers = true};
  const Table table =
      read_bytes("id,arm,dose\na,x,1.5\nb,x,2.5\nc,y,3\nd,y,4\n\narm,low\nx,1.5\ny,3\n", by_arm);
  EXPECT_EQ(numbers_of(table, "dose"), kDoses);
}

TEST(TableSurroundings, AMatrixIsFoundBehindItsAnnotations) {
  const TempFolder folder;
  const File sheet = {folder.write("sheet", "#Sample\tg\n#types\tcategorical\ns2\tb\ns1\ta\n")};
  const std::string protocol = "\"" + settings(3000, "step {}, ") + "\"";
  const std::string rows = "7\t1.5\t2.5\n8\t3\t4\n";
  const std::string annotated =
      "!Title\t\"A study\"\n\n" + settings(20, "!Step_{}\t" + protocol + "\t" + protocol + "\n") +
      settings(4, "!Count_{}\t1\t1\n") + "!begin\nID\ts1\ts2\n" + rows + "!end\n";
  for (const std::string& text : {
           annotated,
           "# From a program\n#OTU ID\ts1\ts2\n" + rows,
           "gene\ts1\ts2\nclass\tsick\twell\n" + rows,
       }) {
    SCOPED_TRACE(text.substr(0, 40));
    EXPECT_NO_THROW({
      const auto loaded = load_features(File{folder.write("matrix", text)}, sheet,
                                        {{{"g", Request::View::labels}}});
      EXPECT_EQ(loaded.features, Texts({"7", "8"}));
      EXPECT_TRUE(all_near(loaded.samples.at(0), Numbers{2.5, 4}));
    });
  }
}

TEST(TableHeadings, FurtherRowsOfThemAreLeftOut) {
  const std::string rows = "a,1.5\nb,2.5\nc,3\nd,4\n";
  EXPECT_EQ(doses_in("arm,dose\nWhich arm?,How much did you take?\n{id:1},{id:2}\n" + rows),
            kDoses);
  EXPECT_EQ(doses_in("StudyArm,dose\nStudy arm,Amount\n" + rows), kDoses);
  EXPECT_EQ(doses_in("age,dose\nAge then,Amount\n31,1.5\n32,2.5\n40,3\n27,4\n"), kDoses);
  EXPECT_REFUSED(doses_in("age,dose\nn.d.,n.d.\n31,1.5\n32,2.5\n"), "'n.d.'", "line 2");
  EXPECT_REFUSED(doses_in("id,dose\nz,below the limit\n" + rows), "line 2");
}

TEST(TableHeadings, AFramesColumnNumbersAreNoData) {
  const auto first_of = [](const char* text, const char* name) {
    return read_bytes(text, kBare).numbers(name)[0];
  };
  EXPECT_EQ(first_of("0\n0.5\n2.0\n1.25\n", "x"), 0.5);
  EXPECT_EQ(first_of("0\n-0.31415926\n0.27182818\n1.41421356\n", "x"), -0.31415926);
  EXPECT_EQ(first_of("0,1\n5.5,7\n6.0,8\n4.5,9\n", "x1"), 5.5);
  EXPECT_EQ(first_of(",0\n0,7\n1,9\n2,4\n", "0"), 7);
  for (const char* text : {"0\n1\n2\n3\n", "0\n0.5\n1\n1.5\n", "0\n2.5\n0\n1.0\n3.5\n"}) {
    EXPECT_EQ(first_of(text, "x"), 0) << text;
    EXPECT_EQ(notes_of(read_bytes(text, kBare)), "") << text;
  }
  EXPECT_TRUE(mentions(notes_of(read_bytes("0\n120\n131\n127\n", kBare)), {"Line 1", "as data"}));
}

TEST(TableTotals, AreToldByTheirSumWhateverTheirName) {
  const std::string parts = "Chad,1713,2.5\nPeru,3371,1.5\nFiji,93,4\nIraq,4412,3\n";
  const std::string header = "land,people,dose\n";
  for (const char* total : {"World,9589,2.6\n", "Everywhere,9589,2.6\n"}) {
    EXPECT_EQ(doses_in(fmt::format("{}{}{}", header, parts, total)), Numbers({2.5, 1.5, 4, 3}))
        << total;
    EXPECT_REFUSED(doses_in(fmt::format("{}{}{}", header, total, parts)), "Line 2", "total");
  }
  EXPECT_EQ(doses_in("id,dose\na,10\nb,20\nc,30\nAggregated,60\n"), Numbers({10, 20, 30}));
  EXPECT_EQ(doses_in("id,dose\na,100\nb,200\nc,300\nd,600\n"), Numbers({100, 200, 300, 600}));
  EXPECT_EQ(doses_in("id,dose\na,1\nb,2\nWorld,9\n"), Numbers({1, 2, 9}));
}

TEST(TableTotals, ANameMayJustMentionOne) {
  EXPECT_EQ(doses_in("id,dose\na,1\nb,5\nTotal Bran,3\nc,2\n"), Numbers({1, 5, 3, 2}));
  EXPECT_EQ(doses_in("id,dose\na,1\nb,5\nc,3\nWhole Grain Total,3\n"), Numbers({1, 5, 3, 3}));
  EXPECT_EQ(doses_in("id,dose\na,1\nb,5\nc,3\nLiver total,9\n"), Numbers({1, 5, 3}));
  EXPECT_REFUSED(doses_in("id,dose\na,1\nb,5\nc,3\nLiver total,10\n"), "Line 5", "summary");
}

TEST(TableGaps, ABlankLineInOneColumnIsAMissingValue) {
  const Table table = read_bytes("dose\n1\n2\n\n\"\"\n3\n\n\n", {{{"dose"}}});
  EXPECT_TRUE(all_near(numbers_of(table, "dose"), Numbers{1, 2, kNaN, kNaN, 3}));
  const Outcome strict = run_command({"ci", "-", "--missing", "error"}, "x\n1\n2\n\n3\n");
  EXPECT_EQ(strict.status, 2);
  EXPECT_TRUE(mentions(strict.err, {"line 4"}));
  EXPECT_EQ(doses_in("dose\n\n1\n\n2\n\n3\n"), Numbers({1, 2, 3}));
}

TEST(TableGaps, CodesAreMissingByTextOrByValue) {
  const TempFolder folder;
  Data data = File{folder.write("a", "g;dose\na;Undetermined\n-99;1,5\nb;-99,0\nUNKNOWN;99\n")};
  data.na = {"-99", "undetermined", "Unknown"};
  const Request request = {{{"dose"}, {"g", Request::View::labels}}};
  const Table table = load_table(data, request);
  EXPECT_TRUE(all_near(numbers_of(table, "dose"), Numbers{kNaN, 1.5, kNaN, 99}));
  EXPECT_EQ(labels_of(table, "g"), Texts({"a", "(missing)", "b", "(missing)"}));

  const Numbers values = {1, -99, 2};
  Data held = {{"dose", values}, {"g", values}};
  held.na = data.na;
  EXPECT_TRUE(all_near(numbers_of(load_table(held, request), "dose"), Numbers{1, kNaN, 2}));
  EXPECT_EQ(labels_of(load_table(held, request), "g"), Texts({"1", "(missing)", "2"}));

  const Outcome outcome = run_command(
      {"ci", "-", "--na", "-99,-98", "--na", "x", "--format", "csv"}, "v\n1\n-98\nx\n2\n-99\n");
  EXPECT_TRUE(mentions(outcome.out, {",2,1.5,"}));
}

TEST(TableCells, OfSpreadsheetsMeanWhatTheyShow) {
  EXPECT_TRUE(all_near(doses_in("id,dose\na,#NULL!\nb,2\n"), Numbers{kNaN, 2}));
  const Table table = read_bytes("dose\n(1)\n\"(1,200.50)\"\n2.5\n", {{{"dose"}}});
  EXPECT_EQ(numbers_of(table, "dose"), Numbers({-1, -1200.5, 2.5}));
  EXPECT_TRUE(mentions(notes_of(table), {"(5) is read as -5"}));
  EXPECT_EQ(doses_in("id,dose\na,($1.50)\nb,$(2.00)\nc,$3\n"), Numbers({-1.5, -2, 3}));
  EXPECT_REFUSED(doses_in("id,dose\na,1\nb,(-2)\nc,3\n"), "'(-2)'");
  const Request groups = {{{"g", Request::View::labels}}};
  EXPECT_REFUSED(read_bytes("g,x\na,1\n#REF!,2\n", groups).labels("g"), "'#REF!'", "line 3");
}

TEST(TableTimes, LongWholeNumbersKeepTheirOrder) {
  const Table table = read_bytes(
      "t,x\n1700000000000000003,1\n1700000000000000001,1\nNA,1\n5,1\n1700000000000000001,1\n",
      {{{"t", Request::View::either}}});
  EXPECT_TRUE(all_near(times_of_rows(table, "t"), Numbers{2, 1, kNaN, 0, 1}));
}

}  // namespace
}  // namespace restrap::testing
