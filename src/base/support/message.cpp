#include "restrap/message.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace restrap {

std::string as_flag(std::string_view option, std::string_view value) {
  return fmt::format("{}{}{}{}", option.size() > 1 ? "--" : "-", option, value.empty() ? "" : " ",
                     value);
}

std::string with_options_spelled(std::string_view text, const Spelling& spell) {
  constexpr std::string_view kOpen = "⟦";
  constexpr std::string_view kClose = "⟧";
  std::string spelled;
  for (size_t close = 0; (close = text.find(kClose)) != std::string_view::npos;) {
    const size_t open = std::min(text.rfind(kOpen, close), close);
    const std::string_view mention =
        text.substr(open, close - open).substr(open < close ? kOpen.size() : 0);
    const size_t sign = std::min(mention.find('='), mention.size());
    const std::string_view option = mention.substr(0, sign);
    const auto is_of_a_name = [](char c) { return (c >= 'a' && c <= 'z') || c == '-'; };
    if (option.empty() || !std::ranges::all_of(option, is_of_a_name)) {
      spelled += text.substr(0, close + kClose.size());
    } else {
      spelled += text.substr(0, open);
      spelled += spell(option, mention.substr(std::min(sign + 1, mention.size())));
    }
    text.remove_prefix(close + kClose.size());
  }
  return spelled += text;
}

}  // namespace restrap
