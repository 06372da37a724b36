// Sweeps and wall fills over few cells, where a kernel's time is the latency of one thread. These give each
// thread one cell, and do all that does not depend on u while earlier kernels still run.
#pragma once

#include "gpu/kernels.cuh"
#include "gpu/prepare.cuh"

namespace fvmg::gpu {

// A row of the matrix in registers, with as much of the interface of MatrixRow as a Sweep needs.
template <class T, int Order>
class LoadedRow {
 public:
  __device__ __forceinline__ LoadedRow(const Operator<T>& matrix, Site site, Field<T> u, T inverse_diagonal)
      : site_(site), u_(u), inverse_diagonal_(inverse_diagonal) {
    const MatrixRow<T, Order> row{matrix, site, {u}};
    mass_ = row.mass();
    int count = 0;
    for_each_neighbour<Order, T>(row.beta(), [&](Index3 /*step*/, T weight) FVMG_FLAT {
      weights_[count] = matrix.scale * weight;
      vendor::settle(weights_[count++]);
    });
    vendor::settle(inverse_diagonal_);
  }

  __device__ __forceinline__ auto u() const {
    return [this](Index3 step) FVMG_FLAT { return *site_.moved(step).in(u_); };
  }
  // The weights add up to zero, so they may multiply differences, which loses less to rounding.
  __device__ __forceinline__ T correction(Field<T> f) const {
    const auto u = this->u();
    T sums[4] = {*site_.in(f), -mass_ * u(here), 0, 0};
    int count = 0;
    const auto no_beta = [](int /*axis*/, Index3 /*step*/) { return T{}; };
    for_each_neighbour<Order, T>(no_beta, [&](Index3 step, T /*weight*/) FVMG_FLAT {
      sums[count % 4] += weights_[count] * (u(step) - u(here));
      ++count;
    });
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) * inverse_diagonal_;
  }

 private:
  Site site_;
  Field<T> u_;
  T weights_[Order == 4 ? 24 : 6], inverse_diagonal_, mass_;
};

constexpr int prompt_threads = 128;

// The part of this block, and this thread's unit of it, counting along i first, if there is one.
template <class Op>
struct Unit {
  __device__ __forceinline__ Unit(const Op& op, unsigned blocks_per_part)
      : part(op.parts[blockIdx.x / blocks_per_part]) {
    const unsigned index = blockIdx.x % blocks_per_part * prompt_threads + threadIdx.x;
    const Box units = Op::range(part);
    exists = index < units.size();
    at = unit_of(units, exists ? index : 0);
  }

  decltype(Op::parts.first) part;
  Index3 at;
  bool exists;
};

// No part has more units than the first.
template <class Op>
void launch_units(void (*kernel)(Op, unsigned), const Op& op, Launcher& launcher) {
  const auto blocks_per_part =
      static_cast<unsigned>((Op::range(op.parts.first).size() - 1) / prompt_threads + 1);
  launcher.launch(kernel, std::int64_t{blocks_per_part} * op.parts.count, prompt_threads, 0, op,
                  blocks_per_part);
}

template <class T, int Order>
__global__ void __launch_bounds__(prompt_threads, 4)
    prompt_sweep_kernel(const FVMG_IN_PLACE Sweep<T, Order> op, unsigned blocks_per_part) {
  vendor::let_next_kernel_start();
  const Unit<Sweep<T, Order>> unit(op, blocks_per_part);
  const Site site = Site::of_colour(unit.part.place, unit.at, op.colour);
  const LoadedRow<T, Order> row(op.matrix, site, op.u,
                                1 / MatrixRow<T, Order>{op.matrix, site, {}}.diagonal());
  wait_once_prepared();
  const T value = op.update(row);
  if (unit.exists) *site.in(op.out) = value;
}

// A ghost beyond one wall or two is a sum over four or sixteen cells, whose places and weights are known
// beforehand. Only interpolation needs those beyond three walls, and they take the plain way.
template <class T>
__global__ void __launch_bounds__(prompt_threads, 4)
    prompt_walls_kernel(const FVMG_IN_PLACE FillWalls<T> op, unsigned blocks_per_part) {
  vendor::let_next_kernel_start();
  const Unit<FillWalls<T>> unit(op, blocks_per_part);
  const WallFace& face = unit.part;
  const Index3 beyond = op.beyond_lower_walls(face, unit.at);
  const bool wanted = unit.exists && op.wanted(beyond), edge = beyond.i + beyond.j > 0;
  if (!wanted || (beyond.i > 0 && beyond.j > 0)) {
    wait_once_prepared();
    if (wanted) op(face, unit.at);
    return;
  }
  const int axis = beyond.i > 0 ? 0 : 1, side = unit.at[axis] < 0 ? 0 : 1;
  WallFormula<T> formula = op.formulas[2 * face.axis + face.side];
  const T* cells[wall_taps][wall_taps];
  T weights[wall_taps];
  FVMG_UNROLL
  for (int across = 0; across < wall_taps; ++across) {
    weights[across] = edge ? op.formulas[2 * axis + side].weight[beyond[axis] - 1][across] : 0;
    FVMG_UNROLL
    for (int tap = 0; tap < wall_taps; ++tap) {
      const Index3 cell = op.tapped(unit.at, face.axis, face.side, tap);
      cells[tap][across] = &face.place.at(op.u, edge ? op.tapped(cell, axis, side, across) : cell);
      vendor::settle(cells[tap][across]);
    }
  }
  T* ghosts[2] = {&face.place.at(op.u, unit.at),
                  &face.place.at(op.u, unit.at - along(face.axis, face.inward()))};
  vendor::settle(ghosts[0]);
  vendor::settle(ghosts[1]);

  wait_once_prepared();
  T values[wall_taps][wall_taps], column[wall_taps];
  FVMG_UNROLL
  for (int at = 0; at < wall_taps * wall_taps; ++at) {
    values[at % wall_taps][at / wall_taps] =
        edge || at < wall_taps ? *cells[at % wall_taps][at / wall_taps] : 0;
  }
  FVMG_UNROLL
  for (int tap = 0; tap < wall_taps; ++tap) {
    const T* const row = values[tap];
    column[tap] =
        edge ? (weights[0] * row[0] + weights[1] * row[1]) + (weights[2] * row[2] + weights[3] * row[3])
             : row[0];
  }
  FVMG_UNROLL
  for (int layer = 0; layer < 2; ++layer) {
    if (layer < op.depth)
      *ghosts[layer] = formula.ghost(layer, [&](int tap) FVMG_FLAT { return column[tap]; });
  }
}

template <class T, int Order>
void launch_prompt(const Sweep<T, Order>& op, Launcher& launcher) {
  launch_units(prompt_sweep_kernel<T, Order>, op, launcher);
}

template <class T>
void launch_prompt(const FillWalls<T>& op, Launcher& launcher) {
  launch_units(prompt_walls_kernel<T>, op, launcher);
}

}  // namespace fvmg::gpu
