#include "app/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <ostream>
#include <stdexcept>
#include <system_error>

#include "app/dry_run.hpp"
#include "app/field_file.hpp"
#include "app/files.hpp"
#include "app/interrupt.hpp"
#include "app/profiler.hpp"
#include "app/report.hpp"
#include "app/result_file.hpp"
#include "app/sizes.hpp"
#include "app/sweep.hpp"
#include "app/trial.hpp"
#include "app/values.hpp"

namespace fvmg {
namespace {

constexpr double profile_seconds = 0.3;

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

void refuse_unwritable(std::string_view flag, const std::string& path) {
  const std::string why = why_unwritable(path);
  if (!why.empty()) throw InputError(fmt::format("{}: cannot write {}: {}", flag, path, why));
}

bool fits(Settings settings, Index3 n, const Machine& machine) {
  settings.domain.n = n;
  const auto levels = plan_levels(settings, machine.ranks.size(), machine.device != nullptr);
  return memory_shortfall(machine, memory_needed(settings, levels, machine.ranks.rank())).empty();
}

// Runs what the options ask for. Only rank 0 prints and writes.
class Job {
 public:
  Job(const Options& options, const Communicator& ranks, std::ostream& out, std::ostream& err,
      bool err_is_terminal)
      : options_(options),
        machine_(open_machine(options.settings.execution, ranks.metered())),
        out_(out),
        err_(err),
        progress_(err_is_terminal && speaker() ? &err : nullptr) {
    if (!machine_.device) refuse_gpu_options(options);
    if (options.profile) profiler_.emplace(machine_, options.settings.execution);
  }
  ~Job() { progress_.clear(); }  // so that an error starts on a clean line

  // Returns the exit status.
  int run() { return options_.sizes ? sweep_sizes() : benchmark(); }

 private:
  int benchmark() {
    const Index3 n = choose_size(options_, machine_.ranks.size(), machine_.device != nullptr,
                                 [&](Index3 size) { return fits(options_.settings, size, machine_); });
    const std::unique_ptr<Trial> trial = set_up(n);
    const Record record = run_trial(*trial);
    const int status = publish(record);
    if (options_.given("output") && record.measurement.complete) {
      progress_.show(to_text(n) + ": writing the fields");
      write_fields(options_.output, trial->solver(), machine_.ranks);
    }
    return status;
  }

  int sweep_sizes() {
    return publish(run_sweep(*options_.sizes, [&](Index3 n) {
      // Setting up one more size could outlast the launcher's patience.
      if (!announced_ || !interrupted(machine_.ranks)) return run_trial(*set_up(n));
      Record nothing;
      nothing.measurement.complete = false;
      return nothing;
    }));
  }

  // The first problem also opens the report.
  std::unique_ptr<Trial> set_up(Index3 n) {
    progress_.show(to_text(n) + ": setting up");
    auto trial = std::make_unique<Trial>(options_, n, machine_);
    progress_.clear();
    if (speaker() && !announced_) print(out_, report_setup(trial->setup()));
    announced_ = true;
    return trial;
  }

  Record run_trial(Trial& trial) {
    Record record = trial.run(progress_);
    if (profiler_ && record.valid() && record.measurement.complete) {
      SizeRun& finest = record.measurement.sizes.front();
      progress_.show(to_text(finest.n) + ": profiling");
      const Timing& timed = finest.timing;
      const auto solves = std::clamp<std::int64_t>(profile_seconds / timed.mean(), 1, timed.solves);
      finest.profile = profiler_->profile(trial.solver(), solves);
      record.measurement.complete = finest.profile.has_value();
      if (!finest.profile) record.why_unofficial = interrupted_run;
    }
    return record;
  }

  int publish(const Record& record) {
    const bool complete = record.measurement.complete;
    progress_.clear();
    if (speaker()) {
      // Ctrl-C also ends the reader of a pipe, so the file must not wait for the report.
      std::exception_ptr unwritten;
      try {
        if (options_.given("json")) replace_file(options_.json, result_json(record));
      } catch (const std::system_error&) {
        unwritten = std::current_exception();
      }
      print(out_, report_results(record));
      for (const Fault& fault : record.verdict.faults) err_ << "fvmg: " << fault.text << '\n';
      if (!complete) err_ << "fvmg: interrupted, so the results hold only the sizes that had finished\n";
      if (unwritten) std::rethrow_exception(unwritten);
    }
    return record.valid() && complete ? exit_valid : exit_failed;
  }

  bool speaker() const { return machine_.ranks.rank() == 0; }

  const Options& options_;
  Machine machine_;
  std::optional<Profiler> profiler_;
  std::ostream &out_, &err_;
  Progress progress_;
  bool announced_ = false;
};

int run(const std::vector<std::string>& arguments, const Communicator& ranks, std::ostream& out,
        std::ostream& err, bool err_is_terminal) {
  const bool speaker = ranks.rank() == 0;
  Options options;
  agree_on(ranks, [&] {
    options = read_options(arguments);
    if (!speaker) return;
    if (!options.help.empty()) return print(out, options.help);
    if (options.given("n")) check_settings(options.settings);  // before a GPU is opened, which takes seconds
    if (options.dry_run) print(out, dry_run(options, options.ranks.value_or(ranks.size())));
    if (options.given("json")) refuse_unwritable("--json", options.json);
    if (options.given("output")) refuse_unwritable("--output", options.output);
  });
  if (!options.help.empty() || options.dry_run) return exit_valid;

  const InterruptGuard interrupt_guard;
  const int status = Job(options, ranks, out, err, err_is_terminal).run();
  // A launcher kills the job at the first rank that fails, so none may leave before rank 0 has written.
  ranks.barrier();
  return status;
}

}  // namespace

int run_program(const std::vector<std::string>& arguments, const Communicator& ranks, std::ostream& out,
                std::ostream& err, bool err_is_terminal) {
  try {
    return run(arguments, ranks, out, err, err_is_terminal);
  } catch (const InputError& error) {
    if (ranks.rank() == 0) err << "fvmg: " << error.what() << std::endl;
    ranks.barrier();
    return exit_bad_input;
  }
}

}  // namespace fvmg
