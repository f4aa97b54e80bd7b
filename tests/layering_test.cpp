#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace restrap {
namespace {

const std::vector<std::string> kLayers = {"restrap", "base",      "data",      "io",
                                          "design",  "statistic", "inference", "model",
                                          "engine",  "report",    "method",    "verb"};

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
      const std::string included = line.substr(directive.size());
      for (const char* apart : {"io/", "report/"})
        EXPECT_TRUE(path.starts_with(apart) || !included.starts_with(apart))
            << path << ": " << line;
      EXPECT_TRUE(path.starts_with("verb/") || !included.starts_with("restrap/options")) << path;
      ++includes;
    }
  }
  EXPECT_GT(includes, 100U);
}

}  // namespace
}  // namespace restrap
