#include "data/table/other_columns.hpp"

#include <fmt/format.h>

#include "data/table/times.hpp"
#include "helpers/assertions.hpp"
#include "io/reading.hpp"
#include "restrap/error.hpp"

namespace restrap::testing {
namespace {

const Request kDose = {.uses = {{"dose"}},
                       .keeps_whole = [](std::string_view name) { return name == "id"; }};

Texts names_of_others(const Table& table) {
  Texts names;
  for (const OtherColumn& other : table.others()) names.push_back(other.name);
  return names;
}

TEST(OtherColumns, AreOfferedOnlyOnRequestAndSayNothing) {
  const char* text = ",Dose,arm,kg\n0,1,Control,\"1,5\"\n1,2,control,n.d.\n2,3,control,2\n";
  const Table plain = read_bytes(text, {{{"dose"}}});
  EXPECT_TRUE(plain.others().empty());
  const Table table = read_bytes(text, kDose);
  ASSERT_EQ(names_of_others(table), Texts({"row", "arm", "kg"}));
  EXPECT_EQ(table.others()[1].whole()->levels, Texts({"control"}));
  EXPECT_TRUE(all_near(table.others()[2].head().numbers, Numbers{1.5, kNaN, 2}));
  EXPECT_EQ(table.others()[2].head().first_text->text, "n.d.");
  EXPECT_EQ(table.notes.size(), plain.notes.size());
  EXPECT_TRUE(table.is_file());
}

TEST(OtherColumns, OfALongFileAreWholeIfPickedOrInRuns) {
  std::string text = "dose,id,batch,noise\n";
  for (int row = 0; row < 2500; ++row) {
    text += fmt::format("{},u{},b{},{}\n", row % 3, row % 700, row / 300, row * 7 % 11);
  }
  const Table table = read_bytes(text, kDose);
  const auto others = table.others();
  ASSERT_EQ(names_of_others(table), Texts({"id", "batch", "noise"}));
  for (size_t row = 0; row < 2500; ++row) {
    ASSERT_EQ(others[0].whole()->codes.at(row), row % 700);
    ASSERT_EQ(others[1].whole()->codes.at(row), row / 300);
  }
  EXPECT_EQ(others[2].whole(), nullptr);
  ASSERT_EQ(others[2].head().numbers.size(), 1000U);
  EXPECT_EQ(others[2].head().numbers[999], 999 * 7 % 11);
}

TEST(OtherColumns, AreTheFirstFewAndThosePicked) {
  const Numbers values = {1, 2};
  std::vector<Column> columns = {{"dose", values}};
  for (int index = 0; index < 100; ++index) columns.emplace_back(std::to_string(index), values);
  columns.emplace_back("id", values);
  const Texts names = names_of_others(load_table(columns, kDose));
  ASSERT_EQ(names.size(), 65U);
  EXPECT_EQ(names[63], "63");
  EXPECT_EQ(names[64], "id");
}

TEST(OtherColumns, InMemoryAreConvertedOnlyAsFarAsNeeded) {
  const Numbers values(3000, 1);
  std::vector<size_t> asked;
  const auto refuse = [](bool) -> Column::Cells { throw Error("unreadable"); };
  const auto peek = [&](size_t rows) {
    asked.push_back(rows);
    return std::span(values).first(rows);
  };
  const Table table = load_table({Column("dose", values), Column("odd", {3000, refuse}),
                                  Column("day", {3000, refuse, peek, true})},
                                 kDose);
  ASSERT_EQ(names_of_others(table), Texts({"day", "odd"}));
  EXPECT_FALSE(table.find("day") || table.is_file());
  EXPECT_TRUE(asked.empty());
  EXPECT_EQ(table.others()[0].head().labels.codes.size(), 1000U);
  EXPECT_EQ(table.others()[0].whole()->codes.size(), 3000U);
  EXPECT_EQ(asked, std::vector<size_t>({1000, 3000}));
  EXPECT_TRUE(table.others()[1].head().numbers.empty());
  EXPECT_EQ(table.others()[1].whole(), nullptr);
}

TEST(OtherColumns, ShowWhetherTheyAreTimes) {
  const auto days_in = [](const Texts& cells) {
    const Numbers doses(cells.size());
    auto times = times_in(load_table({{"dose", doses}, {"when", cells}}, kDose).others()[0].head());
    Numbers days;
    for (const double time : times.value_or(Numbers()))
      days.push_back((time - times->at(0)) / 86400);
    return days;
  };
  EXPECT_TRUE(all_near(days_in({"2024-02-28", "", "2024-03-01"}), Numbers{0, kNaN, 2}));
  EXPECT_EQ(days_in({"1/11/2024", "1/12/2024", "2/1/2024"}), Numbers({0, 1, 21}));
  EXPECT_EQ(days_in({"11/1/2024", "12/1/2024", "1/2/2024"}), Numbers({0, 1, 21}));
  EXPECT_EQ(days_in({"06:00", "18:00"}), Numbers({0, 0.5}));
  for (const Texts& cells :
       {Texts{"2024.01", "2024.02"}, {"T", "T"}, {"2024-03-01", "soon"}, {""}}) {
    EXPECT_EQ(days_in(cells), Numbers()) << cells[0];
  }
}

TEST(Categories, DeclareAFirstLevelUnlessMerelySorted) {
  using Order = Column::Coded::Order;
  const auto first_of = [](const Texts& levels, Order order) {
    const std::vector<int32_t> places = {2, -1, 1};
    const Column::Deferred column = {3, [&](bool) {
                                       return Column::Coded{places, levels, true, order};
                                     }};
    const Table table = load_table({Column("g", column)}, {{{"g", Request::View::labels}}});
    return table.column("g").first_level.value_or("(none)");
  };
  EXPECT_EQ(first_of({"none", "low", "high"}, Order::declared), "low");
  EXPECT_EQ(first_of({"none", "low", "high"}, Order::incidental), "(none)");
  EXPECT_EQ(first_of({"a", "B", "c"}, Order::declared), "(none)");
  EXPECT_EQ(first_of({"a", "b", "c"}, Order::ranked), "b");
  EXPECT_EQ(first_of({"1", "2", "10"}, Order::declared), "(none)");
  EXPECT_EQ(first_of({"1", "10", "2"}, Order::declared), "10");
}

}  // namespace
}  // namespace restrap::testing
