// Copies between boxes. The parts are many and thin, so each thread starts several loads before it stores.
#include <algorithm>

#include "gpu/kernels.cuh"

namespace fvmg::gpu {
namespace {

constexpr int threads = 256, at_once = 4;

template <class T>
struct alignas(16) Chunk {
  static constexpr int pairs = 16 / sizeof(T);
  T values[pairs];
};

// Copies each of `units` from source(unit) to target(unit). `blocks` blocks share them.
template <class Source, class Target>
__device__ __forceinline__ void copy_units(Box units, unsigned blocks, Source source, Target target) {
  using Value = std::remove_pointer_t<decltype(target(Index3{}))>;
  const auto count = static_cast<unsigned>(units.size());
  vendor::wait_for_last_kernel();
  for (unsigned first = blockIdx.x % blocks * threads + threadIdx.x; first < count;
       first += blocks * threads * at_once) {
    Value values[at_once], *targets[at_once] = {};
    FVMG_UNROLL
    for (int turn = 0; turn < at_once; ++turn) {
      const unsigned index = first + turn * blocks * threads;
      if (index >= count) break;
      values[turn] = *source(unit_of(units, index));
      targets[turn] = target(unit_of(units, index));
    }
    FVMG_UNROLL
    for (int turn = 0; turn < at_once; ++turn) {
      if (targets[turn] != nullptr) *targets[turn] = values[turn];
    }
  }
}

// Whether the rows of `cells` are whole chunks at this end.
template <class T>
__device__ bool in_chunks(const CopyEnd& end, Box cells) {
  const std::int64_t all = end.place.offset(cells.lo) | end.place.row | end.place.plane | end.black_gap;
  return cells.lo.i % 2 == 0 && cells.extent().i % (2 * Chunk<T>::pairs) == 0 && all % Chunk<T>::pairs == 0;
}

template <class T>
__global__ void __launch_bounds__(threads, 4)
    copy_kernel(const FVMG_IN_PLACE CopyCells<T> op, unsigned blocks_per_part) {
  vendor::let_next_kernel_start();
  const Copy copy = op.parts[blockIdx.x / blocks_per_part];
  const Box cells = copy.cells;
  const auto source = [&](Index3 cell) FVMG_FLAT { return &copy.from.at(op.from, cell + copy.shift); };
  const auto target = [&](Index3 cell) FVMG_FLAT { return &copy.to.at(op.to, cell); };
  if (!in_chunks<T>(copy.from, cells.shifted(copy.shift)) || !in_chunks<T>(copy.to, cells))
    return copy_units(cells, blocks_per_part, source, target);

  // Each chunk starts at one of a pair's two cells, and has that cell's colour.
  const auto by_chunks = [&](auto cell_at) FVMG_FLAT {
    return [&, cell_at](Index3 unit) FVMG_FLAT {
      const int i = cells.lo.i + (unit.i & ~1) * Chunk<T>::pairs + (unit.i & 1);
      return reinterpret_cast<Chunk<T>*>(cell_at(unit.with(0, i)));
    };
  };
  copy_units(cells.with(0, 0, cells.extent().i / Chunk<T>::pairs), blocks_per_part, by_chunks(source),
             by_chunks(target));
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
