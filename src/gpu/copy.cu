// Copies between boxes. The parts are many and thin, so each thread starts several loads before it stores.
#include <algorithm>

#include "gpu/kernels.cuh"

namespace fvmg::gpu {
namespace {

constexpr int threads = 256, at_once = 4;

// Values of one colour that lie side by side.
template <class T, int Pairs>
struct alignas(Pairs * sizeof(T)) Chunk {
  T values[Pairs];
};
template <class T>
constexpr int widest_chunk = 16 / sizeof(T);

// `blocks` blocks share the copy. A chunk starts at either cell of a pair, and has that cell's colour.
template <int Pairs, class T>
__device__ __forceinline__ void copy_chunks(const Copy& copy, Field<T> from, Field<T> to, unsigned blocks) {
  const Box chunks = copy.cells.with(0, 0, copy.cells.extent().i / Pairs);
  const auto count = static_cast<unsigned>(chunks.size());
  vendor::wait_for_last_kernel();
  for (unsigned first = blockIdx.x % blocks * threads + threadIdx.x; first < count;
       first += blocks * threads * at_once) {
    Chunk<T, Pairs> values[at_once], *targets[at_once];
    FVMG_UNROLL
    for (int turn = 0; turn < at_once; ++turn) {
      const unsigned index = first + turn * blocks * threads;
      if (index >= count) break;
      const Index3 chunk = unit_of(chunks, index);
      const Index3 cell = chunk.with(0, copy.cells.lo.i + (chunk.i & ~1) * Pairs + (chunk.i & 1));
      values[turn] = reinterpret_cast<const Chunk<T, Pairs>&>(copy.from.at(from, cell + copy.shift));
      targets[turn] = reinterpret_cast<Chunk<T, Pairs>*>(&copy.to.at(to, cell));
    }
    FVMG_UNROLL
    for (int turn = 0; turn < at_once; ++turn) {
      if (first + turn * blocks * threads < count) *targets[turn] = values[turn];
    }
  }
}

// Whether the rows of `cells` are whole chunks of the widest kind at this end.
template <class T>
__device__ bool in_chunks(const CopyEnd& end, Box cells) {
  const std::int64_t all = end.place.offset(cells.lo) | end.place.row | end.place.plane | end.black_gap;
  return cells.lo.i % 2 == 0 && cells.extent().i % (2 * widest_chunk<T>) == 0 && all % widest_chunk<T> == 0;
}

template <class T>
__global__ void __launch_bounds__(threads, 4)
    copy_kernel(const FVMG_IN_PLACE CopyCells<T> op, unsigned blocks_per_part) {
  vendor::let_next_kernel_start();
  const Copy copy = op.parts[blockIdx.x / blocks_per_part];
  if (in_chunks<T>(copy.from, copy.cells.shifted(copy.shift)) && in_chunks<T>(copy.to, copy.cells)) {
    copy_chunks<widest_chunk<T>>(copy, op.from, op.to, blocks_per_part);
  } else {
    copy_chunks<1>(copy, op.from, op.to, blocks_per_part);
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
