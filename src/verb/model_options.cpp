#include "verb/model_options.hpp"

namespace restrap {

std::vector<OptionInfo> model_options() { return {}; }

}  // namespace restrap
