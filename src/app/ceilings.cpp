#include "app/ceilings.hpp"

#include <algorithm>

#include "app/stopwatch.hpp"
#include "cpu/peaks.hpp"

namespace fvmg {
namespace {

// Far more than the caches hold, where there is room.
double stream_bytes(const Backend& backend, const Machine& machine) {
  constexpr double gigabyte = 1 << 30;
  const int sharers = backend.is_gpu() ? machine.ranks_on_gpu : machine.ranks.node().size();
  const double wanted =
      backend.is_gpu() ? 2 * gigabyte : std::max(gigabyte / sharers, machine.threads * 64e6);
  return -machine.ranks.max(-std::min(wanted, static_cast<double>(backend.free_bytes()) / 2 / sharers));
}

// y = x + y over two fields, which reads two values and writes one as STREAM's triad does.
class Stream {
 public:
  Stream(Backend& backend, double bytes) : backend_(backend) {
    constexpr int width = 512, rows = 64, plane_bytes = 2 * width * rows * sizeof(double);
    const Box cells{{}, {width, rows, std::max(1, static_cast<int>(bytes / plane_bytes))}};
    const Placement place{0, width / 2, width / 2 * rows};
    whole_ = {backend, {{cells, cells, place, {}}}};
    corner_ = {backend, {{{{}, uniform(2)}, cells, place, {}}}};
    for (Array<double>& colour : colours_) colour = {backend, static_cast<std::size_t>(cells.size() / 2)};
    for (const Field<double> field : {x(), y()})
      backend.run(Combine<double>{{whole_.parts()}, field, 0, {}, 0, 1.0 / 3});
  }

  // Returns the bytes moved.
  double add_all(int threads) {
    const std::int64_t cells = whole_.parts().first.cells.size();
    for (const int colour : {red, black}) {
      if (Instruments* const gpu = backend_.instruments()) {
        gpu->add_arrays(y().of(colour), x().of(colour), cells / 2);
      } else {
        cpu::add_arrays(y().of(colour), x().of(colour), cells / 2, threads);
      }
    }
    return 3.0 * sizeof(double) * static_cast<double>(cells);
  }
  void add_corner() { backend_.run(Combine<double>{{corner_.parts()}, y(), 1, x(), 1}); }

 private:
  Field<double> x() const { return {colours_[0].data(), colours_[1].data()}; }
  Field<double> y() const { return {colours_[2].data(), colours_[3].data()}; }

  Backend& backend_;
  PartTable<Patch> whole_, corner_;
  Array<double> colours_[4];
};

}  // namespace

Ceilings measure_ceilings(Backend& backend, const Machine& machine) {
  // The best rate of several tries, each of `count` calls of work(), which returns how much it did.
  const auto best_rate = [&](int count, auto work) {
    constexpr int tries = 5;
    double best = 0;
    for (int attempt = 0; attempt < tries; ++attempt) {
      backend.wait();
      machine.ranks.barrier();
      const Stopwatch stopwatch;
      double done = 0;
      for (int call = 0; call < count; ++call) done += work();
      backend.wait();
      const double seconds = machine.ranks.max(stopwatch.seconds());
      best = std::max(best, machine.ranks.sum(done) / machine.ranks.size() / seconds);
    }
    return best;
  };

  Stream stream(backend, stream_bytes(backend, machine));
  Instruments* const gpu = backend.instruments();
  const auto multiply_add = [&] {
    return gpu != nullptr ? gpu->multiply_add() : cpu::multiply_add(machine.threads);
  };
  const auto launch = [&] {
    stream.add_corner();
    return 1;
  };
  const auto launch_and_wait = [&] {
    stream.add_corner();
    backend.wait();
    return 1;
  };
  return {
      .bytes_per_second = best_rate(gpu != nullptr ? 4 : 1, [&] { return stream.add_all(machine.threads); }),
      .flops_per_second = best_rate(1, multiply_add),
      .launch_seconds = 1 / best_rate(gpu != nullptr ? 1000 : 20, launch),
      .round_trip_seconds = 1 / best_rate(20, launch_and_wait)};
}

}  // namespace fvmg
