// Smoothers and transfers on a level whose matrix is assembled. Time there is all latency, so each kernel has
// its weights and addresses ready before the one ahead of it ends, and is left with one load and one store.
#pragma once

#include <span>

#include "gpu/held_row.cuh"
#include "gpu/kernels.cuh"
#include "gpu/team.cuh"

namespace fvmg::gpu {

constexpr int assembled_threads = 128;

// The threads that share a row, so that none has a long run of loads.
constexpr int lanes_for(int width) { return width == row_width(4) ? 4 : 1; }

__device__ inline int thread_in_grid() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

template <class T, int Width, int Lanes = lanes_for(Width)>
__global__ void __launch_bounds__(assembled_threads, 8)
    sparse_sweep_kernel(const FVMG_IN_PLACE SparseMatrix<T> rows, Field<T> f, SparseSweep<T> sweep) {
  vendor::let_next_kernel_start();
  const int index = sweep.first_row(rows.count) + thread_in_grid() / Lanes, end = sweep.end_row(rows.count);
  const FieldRow<T, Width, Lanes> row(rows, index < end ? index : end - 1, sweep.u);
  const Address cell = row.head.address;
  T *const u = cell.in(sweep.u), *const rhs = cell.in(f), *const out = cell.in(sweep.out);
  wait_once_prepared();
  const T next = sweep.update(row.head, *u, sweep.before(out), *rhs - row.times(*u));
  if (index < end && threadIdx.x % Lanes == 0) *out = next;
}

// On a level that fits a team, all sweeps are one kernel, and u stays out of global memory meanwhile.
template <class T, int Width>
struct SweepsInRegisters : SparseSweeps<T> {
  template <class Team>
  __device__ __forceinline__ void operator()(Team& team) const {
    const MemberRow<T, Width> row(this->rows, team.member());
    const Address cell = row.head.address;
    const bool exists = team.member() < this->rows.count;
    const SparseSweep<T>& first = this->sweeps[0];
    const T *const u = cell.in(first.u), *const f = cell.in(this->f), *const out = cell.in(first.out);
    wait_once_prepared();
    const T rhs = exists ? *f : 0;
    T now = exists ? *u : 0, before = exists ? first.before(out) : 0;
    for (int done = 0; done < this->count; ++done) {
      const SparseSweep<T> sweep = this->sweeps[done];
      const T* const all = team.gather(now);
      if (!exists || sweep.colour == 1 - cell.colour()) continue;
      const T next = sweep.update(row.head, now, before, rhs - row.times(now, all));
      before = now;
      now = next;
      // The last two sweeps have both colours of u, or u and the iterate before it.
      if (done + 2 >= this->count) *cell.in(sweep.out) = now;
    }
  }
};

template <class T, int Width, int Lanes = lanes_for(Width)>
__global__ void __launch_bounds__(assembled_threads, 8)
    sparse_residual_kernel(const FVMG_IN_PLACE SparseRestrictResidual<T> op) {
  vendor::let_next_kernel_start();
  const Patch& patch = op.parts.first;
  const int index = thread_in_grid() / (8 * Lanes);
  const bool exists = index < op.rows.count / 8;
  const Index3 coarse = unit_of(op.range(patch), exists ? index : 0);
  const FieldRow<T, Width, Lanes> row(op.rows, op.rows.row_of(2 * coarse + to_child(threadIdx.x / Lanes % 8)),
                                      op.u);
  const T *const u = row.head.address.in(op.u), *const f = row.head.address.in(op.f);
  wait_once_prepared();
  T sum = *f - row.times(*u);
  FVMG_UNROLL
  for (int children = 4; children > 0; children /= 2) sum += vendor::shuffle_down(sum, children * Lanes);
  if (exists && threadIdx.x % (8 * Lanes) == 0) op.store(patch, coarse, sum / 8);
}

template <class T, int Degree>
__global__ void __launch_bounds__(assembled_threads, 2)
    folded_interpolate_kernel(const FVMG_IN_PLACE FoldedInterpolate<T, Degree> op) {
  vendor::let_next_kernel_start();
  const Patch& patch = op.parts.first;
  const bool exists = thread_in_grid() < patch.cells.size();
  const Index3 cell = unit_of(patch.cells, exists ? thread_in_grid() : 0);
  Parents<T, Degree> parents(op.coarse_walls, cell);
  FVMG_UNROLL
  for (int at = 0; at < 3 * parents.span; ++at) {
    vendor::settle(parents.weights[at % 3][at / 3]);
    vendor::settle(parents.cells[at % 3][at / 3]);
  }
  wait_once_prepared();
  if (exists) op.apply(patch, parents, patch.place.at(op.fine, cell));
}

template <class... Arguments>
void launch_threads(void (*kernel)(Arguments...), int threads, Launcher& launcher,
                    std::type_identity_t<const Arguments&>... arguments) {
  launcher.launch(kernel, divide_up(threads, assembled_threads), assembled_threads, 0, arguments...);
}

template <int Width, class T>
void launch_sweeps(const SparseSweeps<T>& op, Launcher& launcher) {
  const int cells = op.rows.count;
  if (cells <= largest_team<SweepsInRegisters<T, Width>>())
    return launch_team(SweepsInRegisters<T, Width>{op}, cells, launcher);
  for (const SparseSweep<T>& sweep : std::span(op.sweeps, op.count)) {
    const int rows = sweep.end_row(cells) - sweep.first_row(cells);
    launch_threads(sparse_sweep_kernel<T, Width>, rows * lanes_for(Width), launcher, op.rows, op.f, sweep);
  }
}

template <class T>
void launch_assembled(const SparseSweeps<T>& op, Launcher& launcher) {
  if (op.rows.width == row_width(2)) return launch_sweeps<row_width(2)>(op, launcher);
  launch_sweeps<row_width(4)>(op, launcher);
}

template <class T>
void launch_assembled(const SparseRestrictResidual<T>& op, Launcher& launcher) {
  launch_threads(op.rows.width == row_width(2) ? sparse_residual_kernel<T, row_width(2)>
                                               : sparse_residual_kernel<T, row_width(4)>,
                 op.rows.count * lanes_for(op.rows.width), launcher, op);
}

template <class T, int Degree>
void launch_assembled(const FoldedInterpolate<T, Degree>& op, Launcher& launcher) {
  launch_threads(folded_interpolate_kernel<T, Degree>, static_cast<int>(op.parts.first.cells.size()),
                 launcher, op);
}

}  // namespace fvmg::gpu
