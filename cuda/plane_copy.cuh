// Copies rectangles of an array into shared memory in the background: by the tensor copy engine from
// Hopper on, and before that by asynchronous copies from every thread.
#pragma once

#include <cuda.h>
#include <cuda_pipeline.h>
#include <cuda_runtime.h>

#include <cstdint>
#include <stdexcept>
#include <string>

#include "grid/tile_shape.hpp"

#if __CUDA_ARCH__ >= 900
#define FVMG_TENSOR_COPIES
#include <cuda/ptx>
#endif

namespace fvmg::vendor {

// Planes that are to be read Width x Height at a time.
template <class T, int Width, int Height>
struct PlaneSource {
  PlaneSource(Planes<T> planes) : data(planes.data), width(planes.width), rows(planes.rows) {
    static const auto encode = find_encoder();
    if (encode == nullptr) return;
    const cuuint64_t extents[] = {cuuint64_t(width), cuuint64_t(rows), cuuint64_t{1} << 30};
    const cuuint64_t strides[] = {extents[0] * sizeof(T), extents[0] * extents[1] * sizeof(T)};
    const cuuint32_t rectangle[] = {Width, Height, 1}, steps[] = {1, 1, 1};
    const CUresult status = encode(
        &map, sizeof(T) == 8 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT64 : CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 3,
        const_cast<T*>(data), extents, strides, rectangle, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
        CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (status != CUDA_SUCCESS)
      throw std::runtime_error("cuTensorMapEncodeTiled failed with error " + std::to_string(status));
  }

  CUtensorMap map{};
  const T* data;
  int width, rows;

 private:
  // Through the runtime, so that the program needs no driver library to start. Null before Hopper.
  static decltype(&cuTensorMapEncodeTiled) find_encoder() {
    int device = 0, major = 0;
    void* function = nullptr;
    if (cudaGetDevice(&device) != cudaSuccess ||
        cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device) != cudaSuccess ||
        (major >= 9 && cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000,
                                                        cudaEnableDefault) != cudaSuccess) ||
        (major >= 9 && function == nullptr)) {
      throw std::runtime_error("the CUDA driver does not provide cuTensorMapEncodeTiled");
    }
    return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
  }
};

// Batches of copies, numbered from 0, of which up to Stages are under way. It lives in shared memory.
// Every thread of the block makes every call, and a barrier follows open().
template <int Stages, int Parts, int Threads>
class PlanePipeline {
 public:
#ifdef FVMG_TENSOR_COPIES
  __device__ void open() {
    if (threadIdx.x != 0) return;
    for (std::uint64_t& barrier : barriers_) cuda::ptx::mbarrier_init(&barrier, Parts);
    cuda::ptx::mbarrier_init(&plane_done_, Threads);
    cuda::ptx::fence_proxy_async();
  }
  // Whether this thread has anything to do in add(). A whole warp asks, and one warp has the chore.
  __device__ static bool takes_part(bool has_chore) {
    unsigned elected = 0;
    if (has_chore)
      asm volatile("{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
    return elected != 0;
  }
  // Starts one part of a batch, by calling copies(copy), where copy(to, source, x, y, z) fetches the
  // rectangle with that corner.
  template <class Copies>
  __device__ void add(unsigned batch, unsigned /*part*/, Copies copies) {
    std::uint64_t* const barrier = &barriers_[batch % in_use];
    unsigned bytes = 0;
    copies([&]<class T, int Width, int Height>(T* to, const PlaneSource<T, Width, Height>& source, int x,
                                               int y, int z) {
      const int corner[] = {x, y, z};
      cuda::ptx::cp_async_bulk_tensor(cuda::ptx::space_cluster, cuda::ptx::space_global, to, &source.map,
                                      corner, barrier);
      bytes += Width * Height * sizeof(T);
    });
    cuda::ptx::mbarrier_arrive_expect_tx(cuda::ptx::sem_release, cuda::ptx::scope_cta,
                                         cuda::ptx::space_shared, barrier, bytes);
  }
  // Ends a batch, which may be empty if nobody will wait for it.
  __device__ void close() {}
  __device__ void wait(unsigned batch) { wait_for(barriers_[batch % in_use], batch / in_use); }

  // A barrier in two halves. Warps that are not held in step use shared memory and arithmetic at different
  // times, which keeps both busy.
  static constexpr bool lets_threads_drift = true;
  __device__ void done_with(unsigned /*batch*/) { (void)cuda::ptx::mbarrier_arrive(&plane_done_); }
  __device__ void wait_until_all_done_with(unsigned batch) { wait_for(plane_done_, batch); }
#else
  __device__ void open() {}
  __device__ static bool takes_part(bool /*has_chore*/) { return true; }
  template <class Copies>
  __device__ void add(unsigned /*batch*/, unsigned /*part*/, Copies copies) {
    copies([]<class T, int Width, int Height>(T* to, const PlaneSource<T, Width, Height>& source, int x,
                                              int y, int z) {
      constexpr int chunk = 16 / sizeof(T);
      for (int at = threadIdx.x * chunk; at < Width * Height; at += Threads * chunk) {
        const int column = x + at % Width, row = y + at / Width;
        if (column >= source.width || row >= source.rows) continue;
        __pipeline_memcpy_async(
            to + at, source.data + (std::int64_t{z} * source.rows + row) * source.width + column, 16);
      }
    });
  }
  __device__ void close() { __pipeline_commit(); }
  __device__ void wait(unsigned batch) {
    __pipeline_wait_prior(Stages - 1);
    wait_until_all_done_with(batch - 1);
  }
  // __syncthreads(), for warps at different places in the code.
  __device__ void wait_until_all_done_with(unsigned /*batch*/) { __barrier_sync(0); }
  static constexpr bool lets_threads_drift = false;
#endif

 private:
#ifdef FVMG_TENSOR_COPIES
  __device__ static void wait_for(std::uint64_t& barrier, unsigned phase) {
    while (!cuda::ptx::mbarrier_try_wait_parity(&barrier, phase % 2)) {
    }
  }
#endif

  // One more than are under way, as a slow warp may still have to look at the last one.
  static constexpr int in_use = Stages + 1;
  std::uint64_t barriers_[in_use], plane_done_;
};

}  // namespace fvmg::vendor
