#include "app/trial.hpp"

#include "app/build_info.hpp"
#include "app/values.hpp"
#include "gpu/gpu_backend.hpp"

namespace fvmg {
namespace {

Options with_size(Options options, Index3 n) {
  options.settings.domain.n = n;
  return options;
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

}  // namespace

Trial::Trial(const Options& options, Index3 n, const Machine& machine)
    : machine_(machine), options_(with_size(options, n)), solver_(options_.settings, machine) {
  solver_.set_problem(options_.problem);
  machine.main_backend().wait();
  setup_ = describe_setup(options_, machine, solver_, since_start_.seconds());
}

Record Trial::run(Progress& progress) {
  Record record;
  record.setup = setup_;
  record.measurement = measure(solver_, machine_, options_, progress);
  progress.show(to_text(options_.settings.domain.n) + ": checking");
  record.verdict = judge(solver_, options_, record.measurement);
  record.why_unofficial = why_unofficial(options_, record.measurement, setup_.optimised);
  return record;
}

}  // namespace fvmg
