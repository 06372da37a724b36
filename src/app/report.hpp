// The text that a run prints.
#pragma once

#include <string>
#include <vector>

#include "app/record.hpp"

namespace fvmg {

// What will run, and where. Printed before the solves, which may take minutes.
std::string report_setup(const Setup& setup);
// The results and the verdict, with scores only if the run is valid.
std::string report_results(const Record& record);

// Parts of report_setup(): the problem, the method and the run length; and a few lines for any rank count.
std::string report_options(const Options& options);
std::string report_ranks(const std::vector<RankPlace>& ranks);
// Part of report_results(); empty for a size without a profile.
std::string report_profile(const SizeRun& run, const Setup& setup);

// "1.5 GB"
std::string readable_bytes(double bytes);
// The mean factor by which one iteration shrank the residual.
double convergence_factor(const Result& result);

}  // namespace fvmg
