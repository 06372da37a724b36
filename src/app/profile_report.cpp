// The table that --profile prints.
#include <fmt/format.h>

#include "app/report.hpp"
#include "app/values.hpp"

namespace fvmg {
namespace {

std::string report_ceilings(std::string_view backend, const std::optional<Ceilings>& ceilings) {
  if (!ceilings) return "";
  return fmt::format(
      "A rank's ceilings on {}: stream {:.1f} GB/s, {:.0f} GFLOP/s, a launch {:.2f} us, and {:.2f} us with a "
      "wait\n",
      backend, ceilings->bytes_per_second / 1e9, ceilings->flops_per_second / 1e9,
      ceilings->launch_seconds * 1e6, ceilings->round_trip_seconds * 1e6);
}

std::string scaled(std::optional<double> value, double factor, std::string_view unit) {
  return value ? fmt::format("{:.1f}{}", *value * factor, unit) : "-";
}

}  // namespace

std::string report_profile(const SizeRun& run, const Setup& setup) {
  if (!run.profile) return "";
  const Profile& profile = *run.profile;
  constexpr std::string_view columns = "{:>17}  {:<5}{:<18}{:>7}{:>11}{:>11}{:>11}{:>8}{:>10}{:>8}{:>10}\n";
  std::string text = fmt::format("\nProfile of one solve at {}, for a rank\n", to_text(run.n));
  text += fmt::format(columns, "level", "on", "operation", "calls", "min us", "mean us", "max us", "time",
                      "bytes", "GB/s", "of stream");
  const double seconds = profile.seconds();
  double bytes = 0;
  Index3 level;
  for (const ProfileRow& row : profile.rows) {
    text += fmt::format(columns, row.n == level ? "" : to_text(row.n), row.on_gpu ? setup.backend : "cpu",
                        row.operation, fmt::format("{:.4g}", row.calls), scaled(row.min_seconds, 1e6, ""),
                        scaled(row.mean_seconds, 1e6, ""), scaled(row.max_seconds, 1e6, ""),
                        scaled(row.mean_seconds, 100 / seconds, "%"),
                        row.bytes > 0 ? readable_bytes(row.bytes) : "-",
                        scaled(row.bytes_per_second, 1e-9, ""), scaled(row.stream_share, 100, "%"));
    level = row.n;
    bytes += row.bytes;
  }
  const double bytes_per_dof = bytes * std::ssize(setup.ranks) / static_cast<double>(run.n.product());
  return text +
         fmt::format(
             "The rows add up to {:.1f} us, {:.1f}% of a timed solve, and {:.0f} bytes a DOF at {:.1f} "
             "GB/s\n",
             seconds * 1e6, 100 * seconds / run.timing.mean(), bytes_per_dof, bytes / seconds / 1e9) +
         report_ceilings(setup.backend, profile.device) + report_ceilings("cpu", profile.host);
}

}  // namespace fvmg
