#pragma once

#include "method/settings.hpp"
#include "restrap/internal/text.hpp"
#include "restrap/options.hpp"

namespace restrap {

/// Refuses an option that is wrong, or that does not apply to the verb.
Settings settings_of(std::string_view verb, const Options& options);
TestSettings test_settings_of(const Options& options, const Settings& settings);

}  // namespace restrap
