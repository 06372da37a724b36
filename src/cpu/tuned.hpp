// The operations that have a faster traversal on a CPU than the plain one.
#pragma once

#include "backend/operation.hpp"

namespace fvmg::cpu {

template <class T, int Order>
void run_tuned(const RedBlack<T, Order>& op, int threads);
template <class T, int Order>
void run_tuned(const Sweep<T, Order>& op, int threads);
template <class T, int Order>
void run_tuned(const Relax<T, Order>& op, int threads);
// Returns the norm.
template <class T, int Order>
double run_tuned(const Residual<T, Order>& op, int threads);
template <class T, int Order>
void run_tuned(const RestrictResidual<T, Order>& op, int threads);
// Returns the norm.
template <class T>
double run_tuned(const Restrict<T>& op, int threads);
template <class T, int Degree>
void run_tuned(const Interpolate<T, Degree>& op, int threads);
template <class T>
void run_tuned(const FillWalls<T>& op, int threads);
template <class T>
void run_tuned(const CopyCells<T>& op, int threads);
template <class T, class X>
void run_tuned(const Combine<T, X>& op, int threads);

}  // namespace fvmg::cpu
