#include <cstdio>
#include <restrap/restrap.hpp>

int main() {
  const std::vector<double> ms = {12, 15, 11, 48, 14};
  const auto first = [](std::span<const double> resample) { return resample[0]; };
  const restrap::Record record = restrap::ci(ms, {"mean", first}, {.seed = 1});
  std::fputs(restrap::to_text(record).c_str(), stdout);
  return record.results[0].estimate == 20 && record.results[1].estimate == 12 ? 0 : 1;
}
