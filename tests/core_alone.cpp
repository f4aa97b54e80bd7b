#include <vector>

#include "restrap/verbs.hpp"

int main() {
  return restrap::ci(std::vector{1.0, 2.0, 6.0}, "mean").results[0].estimate == 3 ? 0 : 1;
}
