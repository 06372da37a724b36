#include "gpu/assembled.cuh"
#include "gpu/bottom.cuh"

#define FVMG_INSTANTIATE(...) template void fvmg::gpu::launch_assembled(const __VA_ARGS__&, Launcher&)
FVMG_INSTANTIATE(BottomSolve<double, 4>);
FVMG_INSTANTIATE(BottomSolve<double, 2>);
FVMG_INSTANTIATE(BottomSolve<float, 4>);
FVMG_INSTANTIATE(BottomSolve<float, 2>);
FVMG_INSTANTIATE(SparseSweeps<double>);
FVMG_INSTANTIATE(SparseSweeps<float>);
FVMG_INSTANTIATE(SparseRestrictResidual<double>);
FVMG_INSTANTIATE(SparseRestrictResidual<float>);
FVMG_INSTANTIATE(FoldedInterpolate<double, 4>);
FVMG_INSTANTIATE(FoldedInterpolate<double, 2>);
FVMG_INSTANTIATE(FoldedInterpolate<float, 2>);
