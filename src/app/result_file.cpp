#include "app/result_file.hpp"

#include <nlohmann/json.hpp>

#include "app/build_info.hpp"
#include "app/report.hpp"
#include "app/values.hpp"
#include "comm/session.hpp"

namespace fvmg {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}
Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(int count) { return count == 0 ? Json() : Json(count); }

Json extent(Index3 n) { return Json::array({n.i, n.j, n.k}); }

Json options_json(const Setup& setup) {
  const Options& options = setup.options;
  const auto& [domain, equation, method, execution] = options.settings;
  Json json;
  json["log2-box"] = or_null(options.log2_box);
  json["boxes-per-rank"] = or_null(options.boxes_per_rank);
  json["n"] = extent(domain.n);
  json["sizes"] = options.sizes ? Json::array({options.sizes->least, options.sizes->most}) : Json();
  json["problem"] = name_of(options.problem);
  json["equation"] = name_of(equation);
  json["boundary"] = to_text(domain.boundary);
  json["order"] = method.order;
  json["smoother"] = name_of(method.smoother);
  json["sweeps"] = method.sweeps;
  json["cycle"] = name_of(method.cycle);
  json["levels"] = or_null(method.levels);
  json["cycles"] = method.rtol ? Json() : Json(method.cycles);
  json["rtol"] = or_null(method.rtol);
  json["max-iterations"] = method.rtol ? Json(method.max_iterations) : Json();
  json["krylov"] = name_of(method.krylov);
  json["precision"] = name_of(method.precision);
  json["backend"] = setup.backend;
  json["kernels"] = name_of(execution.kernels);
  json["tile"] = or_null(execution.tile);
  json["box"] = or_null(execution.box);
  json["cpu-threshold"] = execution.cpu_threshold;
  json["gpu-aware-mpi"] = name_of(setup.gpu_aware_mpi ? GpuAwareMpi::on : GpuAwareMpi::off);
  json["warmup"] = options.length.warmup;
  json["solves"] = options.length.solves;
  json["seconds"] = options.length.seconds;
  json["profile"] = options.profile;
  json["input"] = or_null(options.input);
  json["json"] = or_null(options.json);
  json["output"] = or_null(options.output);
  json["dry-run"] = options.dry_run;
  json["ranks"] = setup.ranks.size();
  return json;
}

Json build_json(const Setup& setup) {
  Json json;
  json["version"] = build::version;
  json["commit"] = build::commit;
  json["compiler"] = build::compiler;
  json["flags"] = build::flags;
  json["type"] = build::type;
  json["optimised"] = setup.optimised;
  json["mpi"] = mpi_library();
  return json;
}

Json ranks_json(const std::vector<RankPlace>& ranks) {
  Json list = Json::array();
  for (const RankPlace& place : ranks) {
    Json json;
    json["rank"] = list.size();
    json["host"] = place.host;
    json["cpu"] = place.cpu;
    json["threads"] = place.threads;
    json["cores"] = place.cores;
    json["numa_domains"] = place.numa_domains;
    json["oversubscribed"] = place.oversubscribed;
    json["gpu"] = or_null(place.gpu);
    json["bus_id"] = or_null(place.bus_id);
    json["shares_gpu"] = place.shares_gpu;
    json["driver"] = or_null(place.card.driver);
    json["runtime"] = or_null(place.card.runtime);
    json["clock_mhz"] = or_null(place.card.clock_mhz);
    json["memory_clock_mhz"] = or_null(place.card.memory_clock_mhz);
    json["power_cap_watts"] = or_null(place.card.power_cap_watts);
    list.push_back(json);
  }
  return list;
}

Json levels_json(const Setup& setup) {
  Json list = Json::array();
  for (const LevelPlan& level : setup.levels) {
    Json json;
    json["n"] = extent(level.decomposition.domain().n);
    json["backend"] = level.on_gpu ? setup.backend : "cpu";
    json["ranks"] = level.decomposition.ranks();
    json["fused"] = level.fused;
    list.push_back(json);
  }
  return list;
}

Json setup_json(const Setup& setup) {
  Json json;
  json["seconds"] = setup.seconds;
  json["host_bytes"] = setup.memory.host;
  json["device_bytes"] = setup.memory.device;
  json["bytes_per_dof"] = setup.per_dof(setup.memory.host + setup.memory.device);
  json["gpu_aware_reason"] = or_null(setup.gpu_aware_reason);
  return json;
}

Json ceilings_json(const Ceilings& ceilings) {
  Json json;
  json["bytes_per_s"] = ceilings.bytes_per_second;
  json["flops_per_s"] = ceilings.flops_per_second;
  json["launch_seconds"] = ceilings.launch_seconds;
  json["round_trip_seconds"] = ceilings.round_trip_seconds;
  return json;
}

Json profile_json(const Profile& profile, const Setup& setup) {
  Json json;
  json["solves"] = profile.solves;
  json["seconds"] = profile.seconds();
  if (profile.device) json["ceilings"][setup.backend] = ceilings_json(*profile.device);
  if (profile.host) json["ceilings"]["cpu"] = ceilings_json(*profile.host);
  for (const ProfileRow& row : profile.rows) {
    Json& entry = json["rows"].emplace_back();
    entry["n"] = extent(row.n);
    entry["backend"] = row.on_gpu ? setup.backend : "cpu";
    entry["operation"] = row.operation;
    entry["calls"] = row.calls;
    entry["seconds"]["min"] = row.min_seconds;
    entry["seconds"]["mean"] = row.mean_seconds;
    entry["seconds"]["max"] = row.max_seconds;
    entry["bytes"] = row.bytes;
    entry["flops"] = row.flops;
    entry["bytes_per_s"] = or_null(row.bytes_per_second);
    entry["stream_share"] = or_null(row.stream_share);
  }
  return json;
}

std::string_view status_of(const Record& record, std::size_t size) {
  for (const Fault& fault : record.verdict.faults) {
    if (fault.size == size) return fault.stall ? name_of(Status::stalled) : "wrong";
  }
  return name_of(record.measurement.sizes[size].result.status);
}

Json size_json(const Record& record, std::size_t size) {
  const SizeRun& run = record.measurement.sizes[size];
  Json json;
  json["n"] = extent(run.n);
  json["dof"] = run.n.product();
  json["solves"] = run.timing.solves;
  json["seconds"]["min"] = run.timing.min;
  json["seconds"]["median"] = run.timing.median;
  json["seconds"]["mean"] = run.timing.mean();
  json["seconds"]["max"] = run.timing.max;
  json["dof_per_s"] = record.has_score(size) ? Json(run.dof_per_second()) : Json();
  json["status"] = status_of(record, size);
  json["iterations"] = run.result.iterations;
  json["residual"] = run.result.residual;
  json["rhs_norm"] = run.result.rhs_norm;
  json["history"] = run.result.history;
  json["convergence_factor"] = convergence_factor(run.result);
  json["true_error"] = or_null(run.exact_error);
  json["cpu_seconds"] = run.cost.cpu_seconds;
  json["launches"] = run.cost.launches;
  json["host_device_copies"] = run.cost.host_device_copies;
  json["host_device_bytes"] = run.cost.host_device_bytes;
  json["reductions"] = run.cost.reductions;
  json["messages_on_node"] = run.cost.messages_on_node;
  json["bytes_on_node"] = run.cost.bytes_on_node;
  json["messages_off_node"] = run.cost.messages_off_node;
  json["bytes_off_node"] = run.cost.bytes_off_node;
  json["joules"] = record.has_score(size) ? or_null(run.joules()) : Json();
  json["dof_per_joule"] = record.has_score(size) ? or_null(run.dof_per_joule()) : Json();
  json["profile"] = run.profile ? profile_json(*run.profile, record.setup) : Json();
  return json;
}

Json sweep_json(const SizeSweep& sweep) {
  Json json;
  json["peak_dof_per_s"] = or_null(sweep.peak_dof_per_second);
  json["half_peak_dof"] = or_null(sweep.half_peak_dof);
  json["skipped"] = Json::array();
  for (const auto& [n, reason] : sweep.skipped)
    json["skipped"].push_back({{"n", extent(n)}, {"reason", reason}});
  return json;
}

Json verdict_json(const Record& record) {
  constexpr const char* bases[] = {"general bounds", "envelope", "known values"};
  Json json;
  json["basis"] = bases[static_cast<int>(record.verdict.basis)];
  json["faults"] = Json::array();
  for (const Fault& fault : record.verdict.faults) json["faults"].push_back(fault.text);
  json["why_unofficial"] = or_null(record.why_unofficial);
  return json;
}

}  // namespace

std::string result_json(const Record& record) {
  Json json;
  json["schema"] = 1;
  json["valid"] = record.valid();
  json["complete"] = record.measurement.complete;
  json["official"] = record.why_unofficial.empty();
  json["verdict"] = verdict_json(record);
  json["options"] = options_json(record.setup);
  json["build"] = build_json(record.setup);
  json["ranks"] = ranks_json(record.setup.ranks);
  json["levels"] = levels_json(record.setup);
  json["setup"] = setup_json(record.setup);
  json["results"] = Json::array();
  for (std::size_t size = 0; size < record.measurement.sizes.size(); ++size) {
    json["results"].push_back(size_json(record, size));
  }
  json["richardson"]["error"] = or_null(record.measurement.richardson_error());
  json["richardson"]["order"] = or_null(record.measurement.richardson_order());
  json["sweep"] = record.sweep ? sweep_json(*record.sweep) : Json();
  // A path need not be UTF-8, and that is no reason to lose a run.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace fvmg
