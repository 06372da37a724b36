// The families of kernels. Each has source files of its own, so that they compile side by side.
#pragma once

#include <string>
#include <vector>

#include "gpu/launcher.cuh"

namespace fvmg::gpu {

// Any operation but the fused passes and BottomSolve. It leaves a smoother's walls to the caller.
template <class T>
void launch_plain_operation(const Operation<T>& operation, Launcher& launcher);

// For levels whose matrix is assembled.
template <class T, int Order>
void launch_assembled(const BottomSolve<T, Order>& op, Launcher& launcher);
template <class T>
void launch_assembled(const SparseSweeps<T>& op, Launcher& launcher);
template <class T>
void launch_assembled(const SparseRestrictResidual<T>& op, Launcher& launcher);
template <class T, int Degree>
void launch_assembled(const FoldedInterpolate<T, Degree>& op, Launcher& launcher);

// For other levels that are too small for tiles, in whole boxes. The smoothers fill their own walls.
template <class T, int Order>
void launch_by_bricks(const Sweep<T, Order>& op, Launcher& launcher);
template <class T, int Order>
void launch_by_bricks(const Relax<T, Order>& op, Launcher& launcher);
template <class T, int Order>
void launch_by_bricks(const RestrictResidual<T, Order>& op, Launcher& launcher);

// For what is left: thin boxes, and the rows along the walls of a tiled level. Walls are left to the caller
// here too.
template <class T, int Order>
void launch_prompt(const Sweep<T, Order>& op, Launcher& launcher);
template <class T>
void launch_prompt(const FillWalls<T>& op, Launcher& launcher);

// For ghosts that are mostly whole rows: copies, and the walls of large levels.
template <class T>
void launch_by_rows(const CopyCells<T>& op, Launcher& launcher);
template <class T>
void launch_by_rows(const FillWalls<T>& op, Launcher& launcher);

// Tiles that stream through shared memory. The smoothers leave the rows along the j and k walls to the
// caller.
template <class T>
void launch_tiled(const RedBlack<T, 4>& op, Launcher& launcher);
template <class T>
void launch_tiled(const RedBlack<T, 2>& op, Launcher& launcher);
template <class T>
void launch_tiled(const RelaxTwice<T>& op, Launcher& launcher);
template <class T, int Order>
void launch_tiled(const Relax<T, Order>& op, Launcher& launcher);
template <class T, int Order>
void launch_tiled(const Residual<T, Order>& op, Launcher& launcher);
template <class T, int Order>
void launch_tiled(const RestrictResidual<T, Order>& op, Launcher& launcher);
template <class T, int Degree>
void launch_tiled(const Interpolate<T, Degree>& op, Launcher& launcher);

}  // namespace fvmg::gpu
