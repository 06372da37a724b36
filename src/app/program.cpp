#include "app/program.hpp"

#include <fmt/format.h>

#include <ostream>
#include <stdexcept>

#include "app/dry_run.hpp"
#include "app/files.hpp"
#include "app/report.hpp"
#include "app/result_file.hpp"
#include "app/sizes.hpp"
#include "app/sweep.hpp"
#include "app/trial.hpp"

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

// Runs what the options ask for. Only rank 0 prints and writes.
class Job {
 public:
  Job(const Options& options, const Communicator& ranks, std::ostream& out, std::ostream& err)
      : options_(options), machine_(open_machine(options.settings.execution, ranks)), out_(out), err_(err) {
    if (!machine_.device) refuse_gpu_options(options);
  }

  // Returns the exit status.
  int run() { return options_.sizes ? sweep_sizes() : benchmark(); }

 private:
  int benchmark() {
    const Index3 n = choose_size(options_, machine_.ranks.size(), machine_.device != nullptr,
                                 [&](Index3 size) { return fits(options_.settings, size, machine_); });
    Trial trial(options_, n, machine_);
    announce(trial.setup());
    return publish(trial.run());
  }

  int sweep_sizes() {
    return publish(run_sweep(*options_.sizes, [&](Index3 n) {
      Trial trial(options_, n, machine_);
      announce(trial.setup());
      return trial.run();
    }));
  }

  void announce(const Setup& setup) {
    if (speaker() && !announced_) print(out_, report_setup(setup));
    announced_ = true;
  }

  int publish(const Record& record) {
    if (speaker()) {
      print(out_, report_results(record));
      for (const Fault& fault : record.verdict.faults) err_ << "fvmg: " << fault.text << '\n';
      if (options_.given("json")) replace_file(options_.json, result_json(record));
    }
    return record.verdict.valid() ? exit_valid : exit_failed;
  }

  bool speaker() const { return machine_.ranks.rank() == 0; }

  const Options& options_;
  const Machine machine_;
  std::ostream &out_, &err_;
  bool announced_ = false;
};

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

  const int status = Job(options, ranks, out, err).run();
  // A launcher kills the job at the first rank that fails, so none may leave before rank 0 has written.
  ranks.barrier();
  return status;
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
