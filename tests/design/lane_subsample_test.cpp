#include "design/schemes/lane_subsample.hpp"

#include <algorithm>

#include "helpers/assertions.hpp"
#include "helpers/samples.hpp"

namespace restrap::testing {
namespace {

TEST(LaneSubsample, PicksDistinctUnitsEvenlyAtEverySize) {
  for (const size_t units : {50, 250'000}) {
    Design design(2 * units);
    design.strata = {{0, units}, {units, 2 * units}};
    design.scheme.subsample = units > 50 ? 2000 : 60;
    LaneSubsample picker;
    Numbers by_part(50);
    for (size_t batch = 0; batch < 3; ++batch) {
      Randomness random(Key(1), batch);
      std::vector<std::vector<Row>> lanes(kLanes);
      picker.draw(design, 1, random, [&](const PerLane<Row>& picks) {
        for (size_t lane = 0; lane < kLanes; ++lane) lanes[lane].push_back(picks[lane]);
      });
      for (std::vector<Row>& lane : lanes) {
        std::ranges::sort(lane);
        EXPECT_EQ(lane.size(), design.scheme.subsample / 2);
        EXPECT_EQ(std::ranges::adjacent_find(lane), lane.end());
        for (const Row unit : lane) by_part.at((unit - units) * 50 / units) += 1;
      }
    }
    EXPECT_TRUE(fits(by_part, Numbers(50, 1)));
  }
}

}  // namespace
}  // namespace restrap::testing
