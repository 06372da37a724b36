// Copies between boxes. The parts are many and thin, so each thread starts several loads before it stores.
#include <algorithm>

#include "gpu/kernels.cuh"

namespace fvmg::gpu {
namespace {

constexpr int threads = 256, at_once = 6;

template <class T>
__global__ void __launch_bounds__(threads, 5)
    copy_kernel(const FVMG_IN_PLACE CopyCells<T> op, unsigned blocks_per_part) {
  vendor::let_next_kernel_start();
  const Copy copy = op.parts[blockIdx.x / blocks_per_part];
  const auto cells = static_cast<unsigned>(copy.cells.size());
  vendor::wait_for_last_kernel();
  for (unsigned first = blockIdx.x % blocks_per_part * threads * at_once + threadIdx.x; first < cells;
       first += blocks_per_part * threads * at_once) {
    T values[at_once], *targets[at_once];
    FVMG_UNROLL
    for (int turn = 0; turn < at_once; ++turn) {
      if (first + turn * threads >= cells) break;
      const Index3 cell = unit_of(copy.cells, first + turn * threads);
      values[turn] = copy.from.at(op.from, cell + copy.shift);
      targets[turn] = &copy.to.at(op.to, cell);
    }
    FVMG_UNROLL
    for (int turn = 0; turn < at_once; ++turn) {
      if (first + turn * threads < cells) *targets[turn] = values[turn];
    }
  }
}

}  // namespace

template <class T>
void launch_by_rows(const CopyCells<T>& op, Launcher& launcher) {
  // Small parts leave most of their blocks idle, so among many parts each gets few.
  constexpr std::int64_t most_blocks = 1 << 15;
  const std::int64_t needed = (op.parts.first.cells.size() - 1) / (threads * at_once) + 1;
  const std::int64_t per_part = std::clamp<std::int64_t>(most_blocks / op.parts.count, 1, needed);
  launcher.launch(copy_kernel<T>, per_part * op.parts.count, threads, 0, op, static_cast<unsigned>(per_part));
}

template void launch_by_rows(const CopyCells<double>&, Launcher&);
template void launch_by_rows(const CopyCells<float>&, Launcher&);

}  // namespace fvmg::gpu
