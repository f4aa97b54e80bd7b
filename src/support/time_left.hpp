#pragma once

#include <optional>
#include <string>

// What to say of a run that has done some share of its work in so many seconds.
namespace restrap {

/// "40 s", "12 min" or "2.5 h".
std::string time_left_text(double seconds, double share_done);

/// A line for a log, where no bar shows, if the run will take so long that its owner may want to
/// think again.
std::optional<std::string> long_run_notice(double seconds, double share_done);

}  // namespace restrap
