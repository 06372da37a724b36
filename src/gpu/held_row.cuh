// A row of an assembled matrix in registers. Nothing in it depends on u, so a kernel can load it while
// earlier kernels still run.
#pragma once

#include "gpu/prepare.cuh"

namespace fvmg::gpu {

// `Lanes` neighbouring threads share the entries. A Source says where the u of one of them is.
template <class T, int Width, int Lanes, class Source>
class HeldRow {
 public:
  // locate(entry) gives a Source. Unused slots read `spare` with no weight, which is quicker than asking. A
  // row beyond the last has only those.
  template <class Locate>
  __device__ __forceinline__ HeldRow(const SparseMatrix<T>& rows, int row, Source spare, Locate locate) {
    if (row < rows.count) head = rows.heads[row];
    FVMG_UNROLL
    for (int at = 0; at < held; ++at) {
      const int slot = at * Lanes + static_cast<int>(threadIdx.x % Lanes);
      weights_[at] = slot < head.length ? rows.weights[rows.entry(row, slot)] : 0;
      sources_[at] = slot < head.length ? locate(rows.entry(row, slot)) : spare;
    }
    FVMG_UNROLL
    for (int at = 0; at < held; ++at) {
      vendor::settle(weights_[at]);
      vendor::settle(sources_[at]);
    }
  }

  // A u, in the first of the lanes. `own` is u in this row's cell, and read(source) in another.
  template <class Read>
  __device__ __forceinline__ T product(T own, Read read) const {
    T values[held];
    FVMG_UNROLL
    for (int at = 0; at < held; ++at) values[at] = read(sources_[at]);
    T sums[3] = {};
    FVMG_UNROLL
    for (int at = 0; at < held; ++at) sums[at % 3] += weights_[at] * (values[at] - own);
    T sum = sums[0] + sums[1] + sums[2];
    FVMG_UNROLL
    for (int lanes = Lanes / 2; lanes > 0; lanes /= 2) sum += vendor::shuffle_down(sum, lanes);
    return head.sum * own + sum;
  }

  RowHead<T> head;

 private:
  static constexpr int held = Width / Lanes;
  static_assert(held * Lanes == Width);

  T weights_[held];
  Source sources_[held];
};

// A row that reads `u` in global memory.
template <class T, int Width, int Lanes>
struct FieldRow : HeldRow<T, Width, Lanes, const T*> {
  __device__ __forceinline__ FieldRow(const SparseMatrix<T>& rows, int row, Field<T> u)
      : FieldRow::HeldRow(rows, row, rows.heads[row].address.in(u),
                          [&](int entry) FVMG_FLAT { return rows.addresses[entry].in(u); }) {}

  __device__ __forceinline__ T times(T own) const {
    return this->product(own, [](const T* cell) FVMG_FLAT { return *cell; });
  }
};

// The row of one member of a Team, which has a member for every row. Each holds the u of its own cell.
template <class T, int Width>
struct MemberRow : HeldRow<T, Width, 1, int> {
  __device__ __forceinline__ MemberRow(const SparseMatrix<T>& rows, int member)
      : MemberRow::HeldRow(rows, member, 0, [&](int entry) FVMG_FLAT {
          return static_cast<int>(rows.columns[entry] * sizeof(T));
        }) {}

  // `all` is what the team has gathered.
  __device__ __forceinline__ T times(T own, const T* all) const {
    return this->product(own, [&](int bytes) FVMG_FLAT {
      return *reinterpret_cast<const T*>(reinterpret_cast<const char*>(all) + bytes);
    });
  }
};

}  // namespace fvmg::gpu
