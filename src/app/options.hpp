// What the user asked for. docs/options.md describes each option.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fvmg/settings.hpp"
#include "numerics/problem.hpp"

namespace fvmg {

// How long each size runs.
struct RunLength {
  int warmup = 1;      // untimed solves
  int solves = 1;      // time at least this many solves ...
  double seconds = 1;  // ... and go on until their times add up to this
};

// The widths between which --sizes runs, both included.
struct SizeRange {
  int least = 0, most = 0;
};

constexpr RunLength official_length{.warmup = 10, .solves = 10, .seconds = 60};
constexpr double default_rtol = 1e-10;

struct Options {
  Settings settings;  // without --n, domain.n is zero until choose_size() has run
  Problem problem = Problem::hpgmg;
  RunLength length;
  std::optional<SizeRange> sizes;
  std::optional<int> log2_box, boxes_per_rank;  // the two numbers of hpgmg-fv
  std::string input, json, output;              // paths; empty for none
  bool profile = false, dry_run = false;
  std::optional<int> ranks;  // that a dry run plans for
  std::string help;          // the text that --help or --version asks for, in place of a run

  // For each option that the user gave, where: "--tile", or "case.toml:3: tile".
  std::map<std::string, std::string> origin;

  bool given(const std::string& name) const { return origin.contains(name); }
};

// Reads the arguments after the program's name, and the input file that they may name. Throws InputError.
Options read_options(const std::vector<std::string>& arguments);

// Fills in the defaults that depend on other options, and refuses options that would have no effect.
void resolve_combinations(Options& options);
// The same refusal, for a run that turns out to have no GPU.
void refuse_gpu_options(const Options& options);
// Whether the command line overrides the option `name` of an input file by giving its alternative.
bool displaces(const Options& command_line, const std::string& name);

}  // namespace fvmg
