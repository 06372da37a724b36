// What scripts/surface starts: it times many cases in one process, as a GPU is slow to open.
//
// Each argument is a case: "solve", "host-arrays" or "device-arrays", and then fvmg's options, with --n and
// the same back end as the rest. Each gets a line of JSON.
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/profiler.hpp"
#include "app/trial.hpp"
#include "app/values.hpp"
#include "comm/session.hpp"
#include "fvmg/solver.hpp"

namespace fvmg {
namespace {

using Json = nlohmann::json;

// A judged and profiled solve of the built-in problem.
Json time_solve(Options options, const Machine& machine, Profiler& profiler) {
  options.sizes = SizeRange{};  // as in a sweep, only the finest size is timed
  Trial trial(options, options.settings.domain.n, machine);
  Progress silent;
  const Record record = trial.run(silent);
  if (!record.valid()) return {{"failed", record.verdict.faults.at(0).text}};

  const SizeRun& run = record.measurement.sizes.front();
  const Profile profile = profiler.profile(trial.solver(), 1).value();
  Json rows = Json::array();
  for (const ProfileRow& row : profile.rows) {
    rows.push_back({{"name", row.operation + ' ' + to_text(row.n)},
                    {"seconds", row.mean_seconds},
                    {"bytes", row.bytes}});
  }
  return {{"dof", run.n.product()},
          {"seconds", run.timing.mean()},
          {"setup_seconds", record.setup.seconds},
          {"bytes_per_s", (profile.device ? profile.device : profile.host).value().bytes_per_second},
          {"rows", rows}};
}

// The library's calls, on one rank, with arrays in the memory of `owner`.
Json time_library(const Options& options, Backend& owner) {
  const Index3 n = options.settings.domain.n;
  std::vector<double> values((n + uniform(1)).product());
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = 1 + static_cast<double>(at % 7) / 700;
  const Array<double> given(owner, values), u(owner, n.product());  // each beta, alpha and f are alike

  const Stopwatch set_up;
  Solver solver(options.settings);
  solver.set_coefficients({given.data(), given.data(), given.data()}, given.data());
  const double setup_seconds = set_up.seconds();
  const Result first = solver.solve(given.data(), u.data());
  if (first.status == Status::stalled) return {{"failed", "the library's solve stalled"}};

  const Stopwatch solving;
  int solves = 0;
  for (; solves == 0 || solving.seconds() < options.length.seconds; ++solves)
    solver.solve(given.data(), u.data());
  return {{"seconds", solving.seconds() / solves}, {"setup_seconds", setup_seconds}};
}

void time_cases(const std::vector<std::string>& cases, const Communicator& ranks) {
  const auto options_of = [](const std::string& text) {
    return read_options(split(text.substr(text.find(' ') + 1), ' '));
  };
  const Execution execution = options_of(cases.at(0)).settings.execution;
  Machine machine = open_machine(execution, ranks);
  Profiler profiler(machine, execution);
  for (const std::string& text : cases) {
    Json json;
    try {
      const Options options = options_of(text);
      json = time_solve(options, machine, profiler);
      if (!text.starts_with("solve") && !json.contains("failed"))
        json.update(time_library(options, text.starts_with("host") ? *machine.host : machine.main_backend()));
    } catch (const InputError& error) {
      json = {{"skipped", error.what()}};
    }
    if (ranks.rank() == 0) std::cout << json << std::endl;
  }
}

}  // namespace
}  // namespace fvmg

int main(int argc, char** argv) {
  const fvmg::Session session;
  try {
    if (argc == 1) throw fvmg::InputError("this is a part of scripts/surface; run that");
    fvmg::time_cases({argv + 1, argv + argc}, session.world());
  } catch (const std::exception& error) {
    std::cerr << "fvmg_surface: " << error.what() << '\n';
    session.abort(1);
  }
}
