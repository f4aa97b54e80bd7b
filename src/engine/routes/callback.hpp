#pragma once

#include "engine/routes/group_route.hpp"
#include "engine/routes/route.hpp"

// A caller's function gets many resamples in each call. Each is empty where it does not apply.
namespace restrap {

Route callback_route(const PartJob& job);
GroupRoute group_callback_route(const GroupJob& job);

}  // namespace restrap
