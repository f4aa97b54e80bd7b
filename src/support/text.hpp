#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace restrap {

std::vector<std::string_view> split(std::string_view text, char separator);

/// Without the spaces and tabs around it.
std::string_view trimmed(std::string_view text);

bool same_ignoring_case(std::string_view a, std::string_view b);

/// The position of `wanted`: an exact match, or else the only match that ignores case.
std::optional<size_t> find_name(std::span<const std::string> names, std::string_view wanted);

/// " Did you mean 'x'?" for the nearest of `names`, or nothing if none is near.
std::string did_you_mean(std::span<const std::string> names, std::string_view wanted);

/// "a, b, c", cut short when there are many.
std::string listed(std::span<const std::string> names, size_t most = 12);

/// A user's text in quotes, cut short if it is long.
std::string in_quotes(std::string_view text);

/// The text with control characters replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// The number of UTF-8 characters.
size_t text_width(std::string_view text);

/// "12,345"; very large counts get an exponent.
std::string with_commas(double count);

/// "1 row", "2 rows".
std::string counted(double count, std::string_view noun);

}  // namespace restrap
