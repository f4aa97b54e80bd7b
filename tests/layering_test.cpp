#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace restrap {
namespace {

const std::vector<std::string> kLayers = {"restrap", "support", "random",    "kernel",    "table",
                                          "formula", "scheme",  "statistic", "inference", "model",
                                          "route",   "gpu",     "engine",    "procedure", "method",
                                          "verb",    "report"};

size_t layer_of(const std::string& path) {
  return std::ranges::find(kLayers, path.substr(0, path.find('/'))) - kLayers.begin();
}

TEST(Layering, AFolderIncludesOnlyFromThoseBelowIt) {
  const std::filesystem::path source = RESTRAP_SOURCE "/src";
  const std::string directive = "#include \"";
  size_t includes = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source)) {
    const std::string path = entry.path().lexically_relative(source);
    ASSERT_LT(layer_of(path), kLayers.size()) << path << " is in no layer";
    std::ifstream file(entry.path());
    for (std::string line; entry.is_regular_file() && std::getline(file, line);) {
      if (!line.starts_with(directive)) continue;
      EXPECT_LE(layer_of(line.substr(directive.size())), layer_of(path)) << path << ": " << line;
      ++includes;
    }
  }
  EXPECT_GT(includes, 100U);
}

}  // namespace
}  // namespace restrap
