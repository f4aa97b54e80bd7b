#pragma once

#include <functional>
#include <string>
#include <string_view>

// One verb on several processes. How the bytes travel is the caller's business.
#pragma GCC visibility push(default)
namespace restrap {

/// Returns what `follow` gave for ranges that make up a loop of `count` jobs, joined in order.
using Fetch = std::function<std::string(size_t count)>;

/// Calls `verb` as the leader of followers that have `width` threads in all.
void lead(size_t width, const Fetch& fetch, const std::function<void()>& verb);

/// Calls `verb` as the follower that does the jobs from `first` up to `end`.
/// `history` is all that the leader has fetched.
std::string follow(size_t width, std::string_view history, size_t first, size_t end,
                   const std::function<void()>& verb);

}  // namespace restrap
#pragma GCC visibility pop
