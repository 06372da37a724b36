// Defines each option once, for the command line and for input files. The only user of CLI11.
#include "app/options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <sstream>

#include "app/build_info.hpp"
#include "app/files.hpp"
#include "app/sizes.hpp"
#include "app/values.hpp"
#include "solver/plan.hpp"

namespace fvmg {
namespace {

constexpr int max_count = 1'000'000;  // of solves, cycles or boxes
constexpr int max_ranks = 1 << 20;
constexpr double max_seconds = 24 * 60 * 60;
constexpr std::int64_t max_cells = std::int64_t{max_width} * max_width * max_width;
constexpr std::size_t max_input_bytes = 1'000'000;

CLI::ConfigItem entry_of(const std::string& line) {
  if (std::ranges::count(line, '"') % 2 != 0)
    throw CLI::ConfigError("a quote is not closed before # or the line's end");
  std::istringstream text(line);
  const auto entries = CLI::ConfigTOML().from_config(text);
  if (line.find('=') == std::string::npos || entries.size() != 1 || !entries.front().parents.empty()) {
    throw CLI::ConfigError("expected `key = value`, with no tables or dotted keys");
  }
  return entries.front();
}

// Writes into an Options only what it is given, so one reader can override another.
class Reader {
 public:
  explicit Reader(Options& options) : options_(options) {
    app_.set_version_flag("--version", fmt::format("fvmg {} ({})", build::version, build::commit));
    app_.footer("Exit status: 0 for a valid run, 1 for a failed or invalid one, 2 for bad input.");
    define_problem();
    define_method();
    define_execution();
    define_run();
  }

  void read_arguments(const std::vector<std::string>& arguments);
  void read_file(const Options& command_line);

 private:
  using Setter = std::function<void(const std::string&)>;

  void define_problem();
  void define_method();
  void define_execution();
  void define_run();
  void read_entry(const CLI::ConfigItem& entry, const Options& command_line);

  void note_origin(const std::string& flag);
  CLI::Option* add(const std::string& flag, const std::string& form, const std::string& help,
                   const Setter& set);

  template <class Target, class Number>
  void number(const std::string& flag, Target& target, Number least, Number most, const std::string& help) {
    add(flag, std::is_integral_v<Number> ? "INT" : "REAL", help,
        [&target, least, most](const std::string& text) { target = read_number(text, least, most); });
  }

  template <class Choice>
  void choice(const std::string& flag, Choice& target, const std::string& help) {
    add(flag, fmt::format("{}", fmt::join(spellings(target), "|")), help,
        [&target](const std::string& text) { target = read_choice<Choice>(text); });
  }

  CLI::Option* word(const std::string& flag, const std::string& form, std::string& target,
                    const std::string& help) {
    return add(flag, form, help, [&target](const std::string& text) {
      if (text.empty()) throw InputError("the value is empty");
      target = text;
    });
  }

  void on_or_off(const std::string& flag, bool& target, const std::string& help) {
    app_.add_flag(flag, target, help)->each([this, flag](const std::string&) { note_origin(flag); });
  }

  CLI::App app_{
      "Finite-volume geometric multigrid: the HPGMG-FV benchmark. Of choices, the first is the default.",
      "fvmg"};
  Options& options_;
  std::string place_;  // "file:line" while an input file is being read
};

void Reader::define_problem() {
  Settings& settings = options_.settings;
  number("log2-box", options_.log2_box, 4, 9, "With boxes-per-rank: the size and run length of hpgmg-fv");
  number("boxes-per-rank", options_.boxes_per_rank, 1, max_count, "So `fvmg 7 8` is 256^3 on one rank");

  app_.option_defaults()->group("Problem");
  add("--n", "N|NXxNYxNZ", "Cells along each axis; by default, a size that suits the back end and fits",
      [&settings](const std::string& text) { settings.domain.n = read_extent(text); });
  add("--sizes", "LEAST:MOST", "Time each official size in this range, such as 32:512, as its own problem",
      [this](const std::string& text) { options_.sizes = read_size_range(text); });
  choice("--problem", options_.problem, "The coefficient and the right-hand side");
  add("--equation", "poisson|helmholtz", "-div(beta grad u) = f, or u - div(beta grad u) = f",
      [&settings](const std::string& text) { settings.equation = read_equation(text); });
  add("--boundary", "dirichlet|periodic|neumann", "For all faces; or one for each axis or face, with commas",
      [&settings](const std::string& text) { settings.domain.boundary = read_boundaries(text); });
}

void Reader::define_method() {
  Method& method = options_.settings.method;
  app_.option_defaults()->group("Method");
  add("--order", "4|2", "Order of accuracy",
      [&method](const std::string& text) { method.order = read_order(text); });
  choice("--smoother", method.smoother, "The smoother");
  number("--sweeps", method.sweeps, 1, max_sweeps, "Sweeps in one smooth (6); a GSRB sweep is one colour");
  choice("--cycle", method.cycle, "The cycle; v and w iterate to --rtol unless --cycles is given");
  number("--levels", method.levels, 1, 32, "The most levels to use; with 1, a cycle only smooths");
  number("--cycles", method.cycles, 1, max_count, "Run exactly this many iterations (1)");
  number("--rtol", method.rtol, 1e-300, 0.999,
         "Iterate to this relative residual (1e-10 for v, w or Krylov)");
  number("--max-iterations", method.max_iterations, 1, max_count, "Give up on --rtol after this many (100)");
  choice("--krylov", method.krylov, "A Krylov method, with the cycle (then v) as its preconditioner");
  choice("--precision", method.precision, "mixed runs V-cycles in float, correcting a solution in double");
}

void Reader::define_execution() {
  Execution& execution = options_.settings.execution;
  app_.option_defaults()->group("Execution");
  choice("--backend", execution.backend, "auto takes a GPU if there is one");
  choice("--kernels", execution.kernels, "plain is the simple traversal, with the same formulas");
  word("--tile", "SHAPE", execution.tile,
       "One of the compiled GPU tile shapes; by default, one for each level");
  number("--box", execution.box, min_box, max_width, "The largest box edge; by default a rank has one box");
  number("--cpu-threshold", execution.cpu_threshold, std::int64_t{0}, max_cells,
         fmt::format("Levels with at most this many cells a rank leave the GPU for the CPU ({})",
                     Execution{}.cpu_threshold));
  choice("--gpu-aware-mpi", execution.gpu_aware_mpi, "Whether messages go straight from device memory");
}

void Reader::define_run() {
  RunLength& length = options_.length;
  app_.option_defaults()->group("Run");
  number("--warmup", length.warmup, 0, max_count, "Untimed solves at each size (1; officially 10)");
  number("--solves", length.solves, 1, max_count, "The least solves to time at each size (1; officially 10)");
  number("--seconds", length.seconds, 0.0, max_seconds, "The least time at each size (1; officially 60)");
  on_or_off("--profile", options_.profile, "Add a table of time and bytes by level and operation");
  word("--input", "FILE", options_.input, "Read options from TOML; flags override it")->configurable(false);
  word("--json", "FILE", options_.json, "Write the result file");
  word("--output", "FILE.vti", options_.output,
       "Write the solution, right-hand side and residual for ParaView");
  on_or_off("--dry-run", options_.dry_run, "Print the plan, allocating nothing");
  number("--ranks", options_.ranks, 1, max_ranks, "The ranks that a dry run plans for");
}

void Reader::note_origin(const std::string& flag) {
  const std::string name = flag.substr(flag.find_first_not_of('-'));
  options_.origin[name] = place_.empty() ? flag : fmt::format("{}: {}", place_, name);
}

CLI::Option* Reader::add(const std::string& flag, const std::string& form, const std::string& help,
                         const Setter& set) {
  const auto set_or_blame = [this, flag, set](const std::string& text) {
    note_origin(flag);
    try {
      set(text);
    } catch (const InputError& error) {
      throw CLI::ValidationError(flag, error.what());
    }
  };
  return app_.add_option_function<std::string>(flag, set_or_blame, help)->type_name(form);
}

void Reader::read_arguments(const std::vector<std::string>& arguments) {
  // Otherwise `--cycels 3` would be reported as a bad log2-box of 3.
  for (const std::string& argument : arguments) {
    const std::string flag = argument.substr(0, argument.find('='));
    if (flag.starts_with("--") && !app_.get_option_no_throw(flag)) {
      throw InputError(fmt::format("{} is not an option; --help lists them", flag));
    }
  }
  try {
    app_.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    options_.help = app_.help();
  } catch (const CLI::CallForVersion& version) {
    options_.help = fmt::format("{}\n", version.what());
  } catch (const CLI::Error& error) {
    throw InputError(error.what());
  }
}

// CLI11 reads one line at a time here. That gives each message a line number, and keeps it from merging
// a repeated key into an array, or skipping a line that it cannot read.
void Reader::read_file(const Options& command_line) {
  const auto lines = split(read_text_file(command_line.input, max_input_bytes), '\n');
  for (std::size_t number = 1; number <= lines.size(); ++number) {
    const std::string line = lines[number - 1].substr(0, lines[number - 1].find('#'));
    if (line.find_first_not_of(" \t") == std::string::npos) continue;
    place_ = fmt::format("{}:{}", command_line.input, number);
    try {
      read_entry(entry_of(line), command_line);
    } catch (const CLI::Error& error) {
      const bool unseen = line.find("\u00A0") != std::string::npos;  // as text pasted from a web page has
      throw InputError(
          fmt::format("{}: {}{}", place_, error.what(), unseen ? "; the line has a no-break space" : ""));
    }
  }
  if (place_.empty()) throw InputError(command_line.input + ": the file sets no option");
}

void Reader::read_entry(const CLI::ConfigItem& entry, const Options& command_line) {
  std::string name = lower_case(entry.name);
  std::ranges::replace(name, '_', '-');
  CLI::Option* option = app_.get_option_no_throw("--" + name);
  if (!option && !name.empty()) option = app_.get_option_no_throw(name);
  if (!option || !option->get_configurable())
    throw CLI::ConfigError(fmt::format("unknown key '{}'", entry.name));
  if (options_.given(name)) throw CLI::ConfigError(fmt::format("the key '{}' is repeated", entry.name));
  if (displaces(command_line, name)) return;
  option->add_result(fmt::format("{}", fmt::join(entry.inputs, ",")));
  option->run_callback();
}

}  // namespace

Options read_options(const std::vector<std::string>& arguments) {
  Options command_line;
  Reader(command_line).read_arguments(arguments);
  if (!command_line.help.empty()) return command_line;

  Options options;
  if (command_line.given("input")) Reader(options).read_file(command_line);
  Reader(options).read_arguments(arguments);
  resolve_combinations(options);
  return options;
}

}  // namespace fvmg
