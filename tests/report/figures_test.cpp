#include <expat.h>

#include <cmath>
#include <regex>

#include "base/support/text.hpp"
#include "helpers/assertions.hpp"
#include "helpers/command.hpp"
#include "report/figure/axis.hpp"
#include "restrap/restrap.hpp"

namespace restrap::testing {
namespace {

const std::string kMarkup = "</text><script>&\"'\x1B[2J\xFF";

// What an XML parser finds in a figure.
struct Parsed {
  explicit Parsed(const std::string& svg) {
    XML_Parser parser = XML_ParserCreate(nullptr);
    XML_SetUserData(parser, this);
    XML_SetStartElementHandler(parser, [](void* self, const char* name, const char** attributes) {
      Parsed& parsed = *static_cast<Parsed*>(self);
      EXPECT_TRUE(is_one_of(name, {"svg", "title", "rect", "g", "path", "text"})) << name;
      for (; *attributes != nullptr; attributes += 2) parsed.values += attributes[1];
      parsed.text += '\n';
    });
    XML_SetCharacterDataHandler(parser, [](void* self, const char* text, int size) {
      static_cast<Parsed*>(self)->text.append(text, size);
    });
    EXPECT_EQ(XML_Parse(parser, svg.data(), static_cast<int>(svg.size()), 1), XML_STATUS_OK);
    XML_ParserFree(parser);
    EXPECT_EQ(values.find("nan"), std::string::npos);
    EXPECT_EQ(values.find("inf"), std::string::npos);
  }

  std::string text;
  std::string values;
};

struct Example {
  explicit Example(size_t rows, const std::string& second_group = "b") {
    for (size_t row = 0; row < rows; ++row) {
      x.push_back(std::sin(static_cast<double>(row)));
      y.push_back(x.back() + static_cast<double>(row % 2 + row * row % 7));
      g.push_back(row % 2 == 0 ? "a" : second_group);
    }
  }
  Data data() const { return {{"x", x}, {"y", y}, {"g", g}}; }

  std::vector<double> x, y;
  std::vector<std::string> g;
};

Options quick(const std::string& by = "") { return {.by = by, .resamples = 200, .seed = 1}; }

TEST(FigureVerbs, EachHasItsOwnParts) {
  const Example example(20);
  const Data data = example.data();
  const auto text = [](const Record& record) { return Parsed(to_svg(record)).text; };
  Options options = quick();
  options.interval = {"t", "bca"};
  EXPECT_TRUE(mentions(text(ci(data, "mean(y)", options)), {"95% t", "95% bca", "bootstrap"}));
  EXPECT_TRUE(mentions(text(compare(data, "mean(y)", quick("g"))),
                       {"b \u2212 a", "n = 10", "under the null", "observed"}));
  EXPECT_TRUE(mentions(text(test(data, "mean(y)", quick())), {"Against 0", "under the null"}));
  EXPECT_TRUE(mentions(text(jackknife(data, "mean(y)")), {"estimate without it"}));
  EXPECT_TRUE(mentions(text(regress(data, "y ~ x + g", quick())), {"Coefficients", "\nx\n"}));
  EXPECT_TRUE(mentions(text(cv(data, {"y ~ x"}, {.seed = 1})), {"each fold", "no features"}));
  options.n = {"6"};
  options.datasets = 20;
  EXPECT_TRUE(mentions(text(simulate("mean", options)), {"Coverage", "\nbca\n"}));
}

TEST(FigureGeometry, AnIntervalLiesWhereItsTicksSay) {
  Record record = {"1", "ci"};
  record.results.push_back({.name = "m", .formula = "m", .estimate = 26, .se = 1});
  record.results[0].intervals.push_back({"t", "t", 0.95, 20, 40});
  const std::string svg = to_svg(record);
  const auto first_match = [&](const std::string& pattern) {
    std::smatch match;
    EXPECT_TRUE(std::regex_search(svg, match, std::regex(pattern))) << pattern;
    return match.str(1);
  };
  const auto tick = [&](const std::string& label) {
    return first_match("x=\"([0-9.]+)\"[^>]*middle\">" + label + "<");
  };
  EXPECT_EQ(first_match("d=\"M([0-9.]+) [^>]*#0072b2"), tick("20"));
  EXPECT_EQ(first_match("d=\"M[0-9. ]+L([0-9.]+) [^>]*#0072b2"), tick("40"));
  EXPECT_DOUBLE_EQ(std::stod(first_match("M([0-9.]+) [0-9.]+h\\.01")), std::stod(tick("26")));
}

TEST(FigureGeometry, OddNumbersStillMakeAFigure) {
  for (const std::vector<double>& values :
       std::vector<std::vector<double>>{{3, 3, 3, 3},
                                        {0, 0, 0, 0},
                                        {1e-300, 2e-300, 5e-300, 0},
                                        {1e150, -1e150, 3e149, 0},
                                        {1e15, 1e15 + 1, 1e15 + 2, 1e15}}) {
    const std::vector<std::string> groups = {"a", "a", "b", "b"};
    const Data data = {{"x", values}, {"g", groups}};
    for (const Record& record : {ci(data, {"mean", "p99", "sd"}, quick()), jackknife(data),
                                 compare(data, "mean", quick("g"))}) {
      EXPECT_TRUE(mentions(Parsed(to_svg(record)).text, {"mean(x)"})) << values[0];
    }
  }
}

TEST(FigureGeometry, AFoldFarBelowTheRestIsLeftOutAndCounted) {
  Record record = {"1", "cv"};
  record.results.push_back({.name = "r2", .n = 30, .estimate = 0.3});
  record.results[0].validation.emplace().folds = {0.2, 0.5, -3000};
  const std::string text = Parsed(to_svg(record)).text;
  EXPECT_TRUE(mentions(text, {"not drawn: 1.", "\n0.40\n"}));
}

TEST(FigureSize, DoesNotGrowWithTheData) {
  const Example example(60'000);
  EXPECT_LT(to_svg(jackknife(example.data(), "mean(x)")).size(), 30'000U);
  EXPECT_LT(to_svg(compare(example.data(), "median(x)", quick("g"))).size(), 30'000U);
  Record many = {"1", "features"};
  for (const double x : example.x) {
    many.results.push_back(
        {.name = "gene", .estimate = x, .test = restrap::Test{.method = "", .p = x * x}});
  }
  EXPECT_LT(to_svg(many).size(), 60'000U);
  EXPECT_LT(to_html(many, "").size(), 100'000U);
}

TEST(FigureLabels, AreCutInTheMiddleToFit) {
  const std::string cut = figure::fitted("sample \u00E9\u00E9\u00E9 from the long run 17", 100);
  EXPECT_LE(figure::width_of(cut), 100);
  EXPECT_TRUE(cut.starts_with("sample") && cut.ends_with("17")) << cut;
  EXPECT_EQ(valid_utf8_size(cut), cut.size());
}

TEST(ReportText, StaysTextInEveryOutput) {
  const Example example(12, kMarkup);
  const Record record = compare(example.data(), "mean(y)", quick("g"));
  EXPECT_TRUE(mentions(Parsed(to_svg(record)).text, {"</text><script>&\"'?[2J?"}));
  EXPECT_EQ(to_html(record, kMarkup).find("<script"), std::string::npos);
  for (const std::string& text : {to_text(record), to_json(record), to_csv(record)}) {
    EXPECT_EQ(text.find('\x1B'), std::string::npos);
    EXPECT_EQ(valid_utf8_size(text), text.size());
  }
  for (const std::string formula : {"=1+1", "+cmd|x", "-cmd|x", "@SUM(A1)"}) {
    const Record grouped = ci(Example(12, formula).data(), "mean(y)", quick("g"));
    EXPECT_TRUE(mentions(to_csv(grouped), {",'" + formula}));
  }
}

TEST(ReportPage, HoldsEverythingAndRepeatsItsOwnRun) {
  const TempFolder folder;
  const std::string data = folder.write("it's.csv", "g,x\na,1\na,2\na,4\nb,3\nb,\nb,5\nb,9\n");
  const Outcome outcome = run_command({"compare", data, "--by", "g", "--report",
                                       folder.path("r.html"), "--plot", folder.path("p.svg")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string page = read_file(folder.path("r.html"));
  std::smatch seed;
  ASSERT_TRUE(std::regex_search(outcome.out, seed, std::regex("seed\\s+([0-9]+)")));
  EXPECT_TRUE(mentions(
      page, {read_file(folder.path("p.svg")), "Warning (missing)", "<table>", "Methods",
             R"(it&#39;\&#39;&#39;s.csv&#39; --by g)", "--seed " + seed.str(1) + "</pre>"}));
  for (const char* link : {"src=", "href=", "url("}) EXPECT_EQ(page.find(link), std::string::npos);
  EXPECT_TRUE(mentions(run_command({"ci", data, "--plot", folder.path("p.png")}).err, {".svg"}));
}

}  // namespace
}  // namespace restrap::testing
