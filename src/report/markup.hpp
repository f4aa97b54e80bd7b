#pragma once

#include <string>
#include <string_view>

namespace restrap {

/// Any text as it must stand in HTML or SVG, between tags or in an attribute, to stay text.
std::string escaped(std::string_view text);

}  // namespace restrap
