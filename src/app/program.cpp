#include "app/program.hpp"

#include <fmt/format.h>

#include <ostream>
#include <stdexcept>

#include "app/build_info.hpp"
#include "app/dry_run.hpp"
#include "app/files.hpp"
#include "app/report.hpp"
#include "app/result_file.hpp"
#include "app/sizes.hpp"
#include "app/stopwatch.hpp"
#include "gpu/gpu_backend.hpp"

namespace fvmg {
namespace {

// Runs a step that may refuse on some ranks only: an input file, say, can be missing on one node.
template <class Step>
void agree_on(const Communicator& ranks, Step step) {
  std::string refusal;
  try {
    step();
  } catch (const InputError& error) {
    refusal = error.what();
  }
  ranks.refuse_together(refusal);
}

void print(std::ostream& out, const std::string& text) {
  if (!(out << text << std::flush)) throw std::runtime_error("cannot write the report");
}

void refuse_unwritable(const std::string& path) {
  const std::string why = why_unwritable(path);
  if (!why.empty()) throw InputError(fmt::format("--json: cannot write {}: {}", path, why));
}

bool fits(Settings settings, Index3 n, const Machine& machine) {
  settings.domain.n = n;
  const auto levels = plan_levels(settings, machine.ranks.size(), machine.device != nullptr);
  return memory_shortfall(machine, memory_needed(settings, levels, machine.ranks.rank())).empty();
}

Setup describe_setup(const Options& options, const Machine& machine, const Multigrid& solver,
                     double seconds) {
  const auto over_all_ranks = [&](std::size_t bytes) {
    return static_cast<std::size_t>(machine.ranks.sum(static_cast<double>(bytes)));
  };
  const Bytes mine = memory_needed(options.settings, solver.plan(), machine.ranks.rank());
  const bool auto_chose_cpu = options.settings.execution.backend == BackendKind::automatic && !machine.device;
  return {.options = options,
          .optimised = build::optimised,
          .backend = machine.main_backend().identity().backend,
          .why_no_gpu = auto_chose_cpu ? gpu_support().why_none : "",
          .gpu_aware_mpi = machine.gpu_aware_mpi,
          .gpu_aware_reason = machine.gpu_aware_reason,
          .ranks = gather_places(machine),
          .levels = solver.plan(),
          .memory = {over_all_ranks(mine.host), over_all_ranks(mine.device)},
          .seconds = machine.ranks.max(seconds)};
}

// Sets up, times the three sizes, and judges the results.
Record run_benchmark(Options options, const Communicator& ranks, std::ostream& out) {
  const Machine machine = open_machine(options.settings.execution, ranks);
  if (!machine.device) refuse_gpu_options(options);
  options.settings.domain.n = choose_size(options, ranks.size(), machine.device != nullptr,
                                          [&](Index3 n) { return fits(options.settings, n, machine); });

  const Stopwatch stopwatch;
  Multigrid solver(options.settings, machine);
  solver.set_problem(options.problem);
  machine.main_backend().wait();

  Record record;
  record.setup = describe_setup(options, machine, solver, stopwatch.seconds());
  if (ranks.rank() == 0) print(out, report_setup(record.setup));
  record.measurement = measure(solver, machine, options);
  record.verdict = judge(solver, machine, options, record.measurement);
  record.why_unofficial = why_unofficial(options, record.measurement, record.setup.optimised);
  return record;
}

int run(const std::vector<std::string>& arguments, const Communicator& ranks, std::ostream& out,
        std::ostream& err) {
  const bool speaker = ranks.rank() == 0;
  Options options;
  agree_on(ranks, [&] {
    options = read_options(arguments);
    if (!speaker) return;
    if (!options.help.empty()) return print(out, options.help);
    if (options.given("n")) check_settings(options.settings);  // before a GPU is opened, which takes seconds
    if (options.dry_run) print(out, dry_run(options, options.ranks.value_or(ranks.size())));
    if (options.given("json")) refuse_unwritable(options.json);
  });
  if (!options.help.empty() || options.dry_run) return exit_valid;

  const Record record = run_benchmark(options, ranks, out);
  if (speaker) {
    print(out, report_results(record));
    for (const Fault& fault : record.verdict.faults) err << "fvmg: " << fault.text << '\n';
    if (options.given("json")) replace_file(options.json, result_json(record));
  }
  // A launcher kills the job at the first rank that fails, so none may leave before rank 0 has written.
  ranks.barrier();
  return record.verdict.valid() ? exit_valid : exit_failed;
}

}  // namespace

int run_program(const std::vector<std::string>& arguments, const Communicator& ranks, std::ostream& out,
                std::ostream& err) {
  try {
    return run(arguments, ranks, out, err);
  } catch (const InputError& error) {
    if (ranks.rank() == 0) err << "fvmg: " << error.what() << std::endl;
    ranks.barrier();
    return exit_bad_input;
  }
}

}  // namespace fvmg
