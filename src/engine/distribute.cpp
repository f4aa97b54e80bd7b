#include "engine/distribute.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "restrap/internal/fail.hpp"

namespace restrap {

struct Undistributed::Role {
  size_t width = 1;
  const Progress* verb = nullptr;
  std::string_view known{};  // outputs that are yet to be read
  const Fetch* fetch = nullptr;
  std::optional<Range> assigned{};  // without it, every loop is done in full
  std::string written{};
};

namespace {

using Role = Undistributed::Role;

Role*& current_role() {
  thread_local Role* role = nullptr;
  return role;
}

Role* role_of(const Workers& workers) {
  Role* role = current_role();
  return role != nullptr && role->verb == &workers.progress() ? role : nullptr;
}

void play(Role& role, const std::function<void()>& step) {
  const Undistributed restores;
  current_role() = &role;
  step();
}

struct Header {
  size_t count;
  Range jobs;
  // The reader runs such jobs itself, and so meets the same error with its type intact.
  size_t has_failed;
};

[[noreturn]] void fail_out_of_step() {
  fail(
      "A worker planned other work than this process did. It must have the same restrap, and a "
      "function must not depend on where or when it runs.");
}

struct Loop {
  const Workers& workers;
  size_t count;
  bool is_long;
  const Workers::Job& job;
  const Outputs& outputs;

  void run(Range jobs) const {
    workers.for_each(jobs.size(), is_long,
                     [own = job, jobs](size_t index) { own(jobs.begin + index); });
  }

  void write(Range jobs, std::string& out) const {
    Transfer transfer(out);
    Header header{count, jobs, 0};
    try {
      run(jobs);
    } catch (const Error&) {
      header.has_failed = 1;
      transfer.item(header);
      throw;
    }
    transfer.item(header);
    outputs(jobs, transfer);
  }

  void read(std::string_view& in) const {
    Transfer transfer(in);
    std::vector<Range> failed;
    for (size_t done = 0; done < count;) {
      Header header{};
      transfer.item(header);
      const Range jobs = header.jobs;
      if (header.count != count || jobs.begin != done || jobs.end > count) fail_out_of_step();
      if (header.has_failed != 0) {
        failed.push_back(jobs);
      } else {
        outputs(jobs, transfer);
      }
      done = jobs.end;
    }
    for (const Range jobs : failed) run(jobs);
  }
};

}  // namespace

void Transfer::bytes(void* place, size_t size) {
  if (size == 0) return;
  if (out_ != nullptr) {
    out_->append(static_cast<const char*>(place), size);
    return;
  }
  if (in_->size() < size) fail_out_of_step();
  in_->remove_prefix(in_->copy(static_cast<char*>(place), size));
}

void distribute(const Workers& workers, size_t count, bool is_long, const Workers::Job& job,
                const Outputs& outputs) {
  if (workers.gpu() != nullptr && count > 0) {
    fail(
        "⟦device=cuda⟧ has no route for this. It runs features, and the bootstrap and permutation "
        "tests of sums (means, sd, ratios and the like) with strata or clusters. It has none for "
        "quantiles, ranks, functions, ⟦counts⟧ or the double bootstrap, nor for blocks, subsamples "
        "or weights, which auto takes for a series, a heavy tail or many ties unless it is told "
        "⟦independent⟧ or another ⟦interval⟧. Leave it out to use the CPU.");
  }
  Role* role = role_of(workers);
  if (role == nullptr || count == 0) return workers.for_each(count, is_long, job);
  const Loop loop{workers, count, is_long, job, outputs};
  if (!role->known.empty()) return loop.read(role->known);
  if (role->fetch != nullptr) {
    const std::string fetched = (*role->fetch)(count);
    std::string_view rest = fetched;
    return loop.read(rest);
  }
  if (!role->assigned) return loop.write({0, count}, role->written);
  if (role->assigned->end > count) fail_out_of_step();
  try {
    loop.write(*role->assigned, role->written);
  } catch (const Error&) {
    throw Cancelled();  // so that the verb cannot handle it and go on to another loop
  }
  throw Cancelled();
}

void distribute_nested(const Workers& workers, size_t count, const Workers::Job& job) {
  const Role* outer = role_of(workers);
  if (outer == nullptr) return workers.for_each(count, true, job);
  std::vector<std::string> logs(count);
  const auto run = [&](size_t index) {
    Role inner{.verb = outer->verb, .known = logs[index]};
    play(inner, [&] { job(index); });
    return std::move(inner.written);
  };
  distribute(
      workers, count, true, [&](size_t index) { logs[index] = run(index); },
      [&](Range jobs, Transfer& transfer) {
        for (std::string& log : jobs.of(std::span(logs))) transfer.list(log);
      });
  workers.for_each(count, true, run);
}

size_t width_of(const Workers& workers) {
  const Role* role = role_of(workers);
  return role != nullptr ? role->width : workers.threads();
}

void lead(size_t width, const Fetch& fetch, const std::function<void()>& verb) {
  Role role{.width = width, .fetch = &fetch};
  play(role, verb);
}

std::string follow(size_t width, std::string_view history, size_t first, size_t end,
                   const std::function<void()>& verb) {
  Role role{.width = width, .known = history, .assigned = Range{first, end}};
  try {
    play(role, verb);
  } catch (const std::exception&) {
    if (role.written.empty()) throw;
    return std::move(role.written);
  }
  fail_out_of_step();
}

void claim_role(const Progress& progress) {
  Role* role = current_role();
  if (role != nullptr && role->verb == nullptr) role->verb = &progress;
}

Undistributed::Undistributed() : outer_(std::exchange(current_role(), nullptr)) {}

Undistributed::~Undistributed() { current_role() = outer_; }

}  // namespace restrap
