#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include "helpers/assertions.hpp"
#include "helpers/command.hpp"
#include "io/packing.hpp"

namespace restrap::testing {
namespace {

const std::string kNumbers = "x\n1\n2\n4\n8\n9\n";

// Runs a line of shell in the folder. `restrap` has 20 s of processor time, and 300 MB unless a
// sanitizer needs the address space.
Outcome run_capped(const TempFolder& folder, const std::string& line) {
#ifdef RESTRAP_SANITIZED
  const std::string memory = "unlimited";
#else
  const std::string memory = "300000";
#endif
  const std::string script = folder.write(
      "script", fmt::format("cd '{}'; restrap() (ulimit -t 20; ulimit -v {}; exec '{}' \"$@\" "
                            "--threads 1)\n({}) >out 2>err",
                            folder.path(""), memory, RESTRAP_COMMAND, line));
  const int status = std::system(("sh " + script).c_str());
  return {WEXITSTATUS(status), read_file(folder.path("out")), read_file(folder.path("err"))};
}

void expect_refusal(const TempFolder& folder, const std::string& line,
                    const std::vector<std::string>& words) {
  const Outcome outcome = run_capped(folder, line);
  EXPECT_EQ(outcome.status, 2) << line;
  EXPECT_TRUE(mentions(outcome.err, words)) << line;
}

TEST(SafetyLimits, AreRefusedWithinACapOnTimeAndMemory) {
  const TempFolder folder;
  folder.write("x.csv", kNumbers);
  const std::string member = gzipped(std::string(size_t{1} << 20U, ' ') + "\n");
  std::string bomb;
  for (int copy = 0; copy < 2000; ++copy) bomb += member;
  folder.write("bomb.gz", gzipped(kNumbers) + bomb);
  expect_refusal(folder, "restrap ci - <bomb.gz", {"200 times"});
  expect_refusal(folder, "restrap ci /dev/zero", {"Line 1", "32 MB"});
  expect_refusal(folder, "(echo x; echo '\"'; yes) | restrap ci -", {"Line 2", "1 MB"});
  expect_refusal(folder, "restrap ci x.csv -B 1e12", {"--resamples", "100,000,000"});
  expect_refusal(folder, "restrap ci x.csv -s '" + std::string(5000, 'x') + "'", {"4000"});
  expect_refusal(folder, "restrap ci x.csv -s '" + std::string(1000, '(') + "'", {"100"});
}

#ifndef RESTRAP_SANITIZED
TEST(SafetyLimits, AJobThatCannotFitSaysSo) {
  const TempFolder folder;
  folder.write("x.csv", kNumbers);
  expect_refusal(folder, "restrap ci x.csv -B 1e8", {"memory"});
  expect_refusal(folder, "yes 1,2,3,4,5,6,7,8 | restrap ci -", {"memory"});
}
#endif

TEST(SafetyOutputs, NeverReplaceAnInput) {
  const TempFolder folder;
  folder.write("x", kNumbers);
  std::filesystem::create_symlink("x", folder.path("link"));
  for (const char* line : {"restrap ci x --plot ./x", "restrap ci x --report link",
                           "restrap ci - -o x <x", "restrap compare - x -o link </dev/null"}) {
    expect_refusal(folder, line, {"it is the input"});
  }
  expect_refusal(folder, "restrap ci x --plot a --report ./a", {"two outputs"});
  expect_refusal(folder, "restrap ci x --plot -", {"two outputs"});
  EXPECT_EQ(read_file(folder.path("x")), kNumbers);
}

TEST(SafetyOutputs, AreWholeOrAbsentWhenTheDiskIsFull) {
  const TempFolder folder;
  folder.write("x.csv", kNumbers);
  folder.write("result", "before");
  expect_refusal(folder, "ulimit -f 4; restrap ci x.csv -o result --save-replicates all.csv",
                 {"Cannot write all.csv"});
  expect_refusal(folder, "restrap ci x.csv --plot figure.svg >/dev/full", {"standard output"});
  EXPECT_EQ(read_file(folder.path("result")), "before");
  EXPECT_EQ(folder.names(), std::vector<std::string>({"err", "out", "result", "script", "x.csv"}));
}

TEST(SafetyOutputs, StayAsTheyWereIfStandardOutputFails) {
  const TempFolder folder;
  folder.write("x.csv", kNumbers);
  folder.write("figure.svg", "before");
  expect_refusal(folder, "restrap ci x.csv --plot figure.svg >/dev/full", {"standard output"});
  EXPECT_EQ(read_file(folder.path("figure.svg")), "before");
}

TEST(SafetyOutputs, ADescriptorIsAddedToAndNotReplaced) {
  const TempFolder folder;
  folder.write("x.csv", kNumbers);
  for (const char* line :
       {"restrap ci x.csv -o /dev/stdout >>log", "restrap ci x.csv -o /dev/fd/3 3>>log"}) {
    folder.write("log", "before\n");
    EXPECT_EQ(run_capped(folder, line).status, 0);
    EXPECT_TRUE(read_file(folder.path("log")).starts_with("before\n")) << line;
    EXPECT_TRUE(mentions(read_file(folder.path("log")), {"mean(x)"})) << line;
  }
  expect_refusal(folder, "restrap ci x.csv --save-replicates log >>log", {"two outputs"});
}

// The reader holds the pipe open, so the signal comes while the figure is still a draft.
TEST(SafetyOutputs, ASignalLeavesNoDraft) {
  const TempFolder folder;
  run_capped(
      folder,
      fmt::format("seq 20000 >x; mkfifo pipe; '{}' jackknife x --format csv --plot f.svg >pipe & "
                  "(head -c 4; kill $!; cat >/dev/null) <pipe; wait",
                  RESTRAP_COMMAND));
  EXPECT_EQ(folder.names(), std::vector<std::string>({"err", "out", "pipe", "script", "x"}));
}

TEST(SafetyOutputs, TheReportsCommandRepeatsAnyRun) {
  const TempFolder folder;
  const std::string path = folder.write("a\nb\t\xE9's.csv", kNumbers);
  const Outcome first =
      run_command({"ci", path, "-s", "mean(x)\n+ 1", "--report", folder.path("r.html")});
  ASSERT_EQ(first.status, 0) << first.err;
  std::string line = read_file(folder.path("r.html"));
  line = line.substr(0, line.find("</pre>")).substr(line.find("<pre>") + 5);
  for (size_t at = 0; (at = line.find("&#", at)) != std::string::npos; ++at) {
    line.replace(at, 5, 1, static_cast<char>(std::stoi(line.substr(at + 2))));
  }
  EXPECT_EQ(run_capped(folder, line).out, first.out) << line;
}

TEST(SafetyOutputs, AClosedPipeIsQuiet) {
  const TempFolder folder;
  const Outcome outcome = run_capped(
      folder,
      "seq 20000 >x; trap '' PIPE; restrap jackknife x --format csv --plot f.svg | head -c 4");
  EXPECT_EQ(outcome.out, "name");
  EXPECT_EQ(outcome.err, "");
  EXPECT_TRUE(mentions(read_file(folder.path("f.svg")), {"</svg>"}));
}

}  // namespace
}  // namespace restrap::testing
