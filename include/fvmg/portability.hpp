// The annotations that let one formula compile for CPUs and GPUs.
#pragma once

#if defined(__CUDACC__) || defined(__HIP__)
#define FVMG_INLINE __attribute__((host, device, always_inline)) inline
#else
#define FVMG_INLINE __attribute__((always_inline)) inline
#endif

// FVMG_INLINE for a lambda.
#define FVMG_FLAT __attribute__((always_inline))

// Stencil loops must unroll fully, so that every offset is a constant.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define FVMG_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define FVMG_UNROLL
#else
#define FVMG_UNROLL _Pragma("GCC unroll 16")
#endif

// For a loop over whole stencils. Unrolled for AMD's GPUs, it holds the loads of all at once, and spills.
#ifdef __AMDGCN__
#define FVMG_UNROLL_STENCILS _Pragma("unroll 1")
#else
#define FVMG_UNROLL_STENCILS FVMG_UNROLL
#endif
