#include "cpu/frustum.hpp"

#include <algorithm>

#include "cpu/cuts.hpp"
#include "numerics/walls.hpp"

namespace fvmg::cpu {
namespace {

// A plane that moves with each sweep.
struct Face {
  int start, step;
};

Face low_face(const Frustum& frustum, int axis) { return {frustum.base.lo[axis], frustum.step.lo[axis]}; }
Face high_face(const Frustum& frustum, int axis) { return {frustum.base.hi[axis], frustum.step.hi[axis]}; }

Frustum between(Frustum frustum, int axis, Face low, Face high) {
  frustum.base = frustum.base.with(axis, low.start, high.start);
  frustum.step = frustum.step.with(axis, low.step, high.step);
  return frustum;
}

// This many peaks are sturdy at a wall, and elsewhere at worst come to a point.
int most_peaks(const Frustum& frustum, int axis) {
  const int last = frustum.sweeps - 1;
  return std::max(1, frustum.core().extent()[axis] / (last + std::max(last, wall_taps)));
}

// The peaks get equal work.
void cut(const Frustum& frustum, int axis, int count, Phase& peaks, Phase& valleys) {
  const int last = frustum.sweeps - 1, sturdy = last + wall_taps;
  const Box room = frustum.core();
  Face low = low_face(frustum, axis);
  for (int peak = 1; peak < count; ++peak) {
    const int even = room.lo[axis] + (room.extent()[axis] + last) * peak / count - last / 2;
    const int at = std::clamp(even, room.lo[axis] + sturdy, room.hi[axis] - sturdy);
    peaks.push_back(between(frustum, axis, low, {at, -1}));
    if (last > 0) valleys.push_back(between(frustum, axis, {at, -1}, {at, 1}));
    low = {at, 1};
  }
  peaks.push_back(between(frustum, axis, low, high_face(frustum, axis)));
}

}  // namespace

Frustum Frustum::of_box(const Patch& patch, Box edges, int sweeps) {
  Box step;
  for (int axis = 0; axis < 3; ++axis) {
    step = step.with(axis, patch.box.lo[axis] == edges.lo[axis] ? 0 : 1,
                     patch.box.hi[axis] == edges.hi[axis] ? 0 : -1);
  }
  return {patch.place, {patch.box.lo - step.lo, patch.box.hi - step.hi}, step, sweeps};
}

Frustum Frustum::over(Box cells, Box box) const {
  Frustum peak = *this;
  for (int axis = 0; axis < 3; ++axis) {
    peak = between(peak, axis, cells.lo[axis] > box.lo[axis] ? Face{cells.lo[axis], 1} : low_face(peak, axis),
                   cells.hi[axis] < box.hi[axis] ? Face{cells.hi[axis], -1} : high_face(peak, axis));
  }
  return peak;
}

bool Frustum::sturdy() const {
  return min(at(sweeps - 1).extent(), uniform(wall_taps)) == uniform(wall_taps);
}

Split split(const Frustum& frustum, int k) {
  return {between(frustum, 2, low_face(frustum, 2), {k, -1}), between(frustum, 2, {k, -1}, {k, 1}),
          between(frustum, 2, {k, 1}, high_face(frustum, 2))};
}

void add_remainder(Frustum whole, const Frustum& done, std::array<Phase, 3>& phases) {
  for (int axis = 2; axis >= 0; --axis) {
    const Face low = low_face(done, axis), high = high_face(done, axis);
    if (low.start > whole.base.lo[axis])
      phases[axis].push_back(between(whole, axis, low_face(whole, axis), low));
    if (high.start < whole.base.hi[axis])
      phases[axis].push_back(between(whole, axis, high, high_face(whole, axis)));
    whole = between(whole, axis, low, high);
  }
}

void share_out(const Phase& phase, int threads, Schedule& schedule) {
  if (phase.empty()) return;
  // What fits in the threads' own caches stays there if they take it a sweep at a time.
  constexpr std::int64_t cached_cells = 40000;
  const Frustum& only = phase.front();
  if (threads > 1 && phase.size() == 1 && only.sweeps > 1 && only.base.size() <= cached_cells * threads) {
    for (int sweep = 0; sweep < only.sweeps; ++sweep)
      share_out({{only.place, only.at(sweep), {}, 1, sweep}}, threads, schedule);
    return;
  }

  const int pieces = pieces_of_each(static_cast<int>(phase.size()), threads);
  std::array<Phase, 4> next;  // peaks and valleys along j, of the peaks along k and then of its valleys
  for (const Frustum& frustum : phase) {
    const Index3 most{1, most_peaks(frustum, 1), most_peaks(frustum, 2)};
    constexpr double j_cost_if_large = 0;  // a valley along j is then just one more block of rows
    const Index3 peaks = best_cuts(frustum.core().extent(), most, pieces, j_cost_if_large);
    Phase slabs, valleys;
    cut(frustum, 2, peaks.k, slabs, valleys);
    for (const Frustum& slab : slabs) cut(slab, 1, peaks.j, next[0], next[1]);
    for (const Frustum& valley : valleys)
      cut(valley, 1, std::min(most.j, pieces / (peaks.k - 1)), next[2], next[3]);
  }
  for (Phase& each : next) {
    if (!each.empty()) schedule.push_back(std::move(each));
  }
}

}  // namespace fvmg::cpu
