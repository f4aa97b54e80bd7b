#include "report/markup.hpp"

#include <fmt/format.h>

#include "base/support/text.hpp"

namespace restrap {

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    const bool is_markup = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    safe += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return safe;
}

}  // namespace restrap
