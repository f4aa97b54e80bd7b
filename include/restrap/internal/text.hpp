#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The words that interfaces share with the core.
#pragma GCC visibility push(default)
namespace restrap {

std::vector<std::string_view> split(std::string_view text, char separator);

/// For ASCII letters only.
inline bool same_ignoring_case(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return a.size() == b.size() && std::equal(a.begin(), a.end(), b.begin(),
                                            [&](char x, char y) { return lower(x) == lower(y); });
}

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return same_ignoring_case(text, word); });
}

/// The one of `names` that `wanted` is most likely a slip for, if any is near.
std::optional<std::string> nearest_name(std::span<const std::string> names,
                                        std::string_view wanted);

/// " Did you mean 'x'?" for the nearest of `names`, or nothing if none is near.
std::string did_you_mean(std::span<const std::string> names, std::string_view wanted);

/// "a, b, c", cut short when there are many.
std::string listed(std::span<const std::string> names, size_t most = 12);

/// A user's text in quotes, cut short if it is long.
std::string in_quotes(std::string_view text);

/// UTF-8 with control characters and stray bytes replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// A paragraph after `start`, broken at spaces to fit a terminal. Later lines are indented.
std::string wrapped(std::string_view text, size_t hanging, std::string_view start = "");

/// Which of `choices` the option's text is; the first if it is empty.
size_t choice_of(std::string_view option, std::string_view text,
                 const std::vector<std::string>& choices);

template <class Enum>
Enum enum_of(std::string_view option, std::string_view text,
             const std::vector<std::string>& choices) {
  return static_cast<Enum>(choice_of(option, text, choices));
}

/// The option that does what `word` does in scipy, R or scikit-learn, to suggest in an error. Any
/// other word comes back as it is.
std::string our_name_for(std::string_view word);

/// A file's separator, from a character, "tab" or "space".
char separator_from(std::string_view text);

/// Its decimal mark, from the mark itself, "point" or "comma".
char decimal_from(std::string_view text);

// Of a run that has done some share of its work in so many seconds.

/// "40 s", "12 min" or "2.5 h".
std::string time_left_text(double seconds, double share_done);

/// A line for a log, where no bar shows, if the run will take so long that its owner may want to
/// think again.
std::optional<std::string> long_run_notice(double seconds, double share_done);

/// How one of the aggregates is written.
struct AggregateUsage {
  std::string_view name;
  std::string_view usage;
  bool is_metric;
  bool may_be_bare;
};

std::vector<AggregateUsage> aggregate_usages();

}  // namespace restrap
#pragma GCC visibility pop
