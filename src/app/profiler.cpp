#include "app/profiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <tuple>

#include "app/interrupt.hpp"

namespace fvmg {
namespace {

// One reads the tables of parts. Sweeps may leave two arrays swapped, so it takes two to make every graph.
constexpr int gpu_warmups = 3;

// A row a line, for one of `solves`.
std::string pack(const std::vector<RankRow>& rows, double solves) {
  std::string text;
  for (const RankRow& row : rows) {
    text += fmt::format("{} {} {} {:d} {} {} {} {} {}\n", row.n.i, row.n.j, row.n.k, row.on_gpu,
                        row.calls / solves, row.bytes / solves, row.flops / solves, row.seconds / solves,
                        row.operation);
  }
  return text;
}

// `texts` has what each rank packed.
std::vector<ProfileRow> merge(const std::vector<std::string>& texts) {
  struct Merged {
    ProfileRow row;
    std::size_t ranks = 0;
  };
  const auto share = 1 / static_cast<double>(texts.size());
  std::map<std::tuple<std::int64_t, std::string, bool>, Merged> merged;
  for (const std::string& text : texts) {
    std::istringstream lines(text);
    for (ProfileRow one; lines >> one.n.i >> one.n.j >> one.n.k >> one.on_gpu >> one.calls >> one.bytes >>
                             one.flops >> one.mean_seconds >> std::ws &&
                         std::getline(lines, one.operation);) {
      auto& [row, ranks] = merged[{one.n.product(), one.operation, one.on_gpu}];
      if (ranks++ == 0)
        row = {.n = one.n, .operation = one.operation, .on_gpu = one.on_gpu, .min_seconds = one.mean_seconds};
      for (const auto part :
           {&ProfileRow::calls, &ProfileRow::bytes, &ProfileRow::flops, &ProfileRow::mean_seconds})
        row.*part += share * one.*part;
      row.min_seconds = std::min(row.min_seconds, one.mean_seconds);
      row.max_seconds = std::max(row.max_seconds, one.mean_seconds);
    }
  }
  std::vector<ProfileRow> rows;
  for (auto& [key, entry] : merged) {
    if (entry.ranks < texts.size()) entry.row.min_seconds = 0;
    rows.push_back(entry.row);
  }
  std::ranges::sort(rows, std::greater{},
                    [](const ProfileRow& row) { return std::pair(row.n.product(), row.mean_seconds); });
  return rows;
}

}  // namespace

Profiler::Profiler(Machine& machine, const Execution& execution) : machine_(machine), recorder_(machine) {
  if (machine.device) device_ = measure_ceilings(*machine.device, machine);
  if (!machine.device || execution.cpu_threshold > 0) host_ = measure_ceilings(*machine.host, machine);
}

std::optional<Profile> Profiler::profile(Multigrid& solver, std::int64_t solves) {
  const Communicator& ranks = machine_.ranks;
  const auto solve = [&] { solver.solve(); };
  const auto record = [&](std::int64_t count) {
    for (; count > 0 && !interrupted(ranks); --count) recorder_.record(solve);  // the vote aligns the ranks
    return recorder_.take_rows();
  };

  solver.select_level(0);
  recorder_.forget_tables();
  if (machine_.device) record(gpu_warmups);
  const std::vector<RankRow> rows = record(solves);
  if (interrupted(ranks)) return std::nullopt;
  if (machine_.device) recorder_.show_ranges(solve);

  Profile profile{solves, merge(ranks.gather(pack(rows, static_cast<double>(solves)))), host_, device_};
  for (ProfileRow& row : profile.rows) {
    if (row.bytes == 0 || row.mean_seconds == 0) continue;
    row.bytes_per_second = row.bytes / row.mean_seconds;
    if (row.operation == host_device_copy) continue;
    row.stream_share = *row.bytes_per_second / (row.on_gpu ? device_ : host_).value().bytes_per_second;
  }
  return profile;
}

}  // namespace fvmg
