// Everything that a back end can be asked to do.
//
// An operation is plain data, with a table of `parts`, a range(part) of units of work, and a call operator
// that does one unit. The units are independent, so visiting them all in any order is a correct, plain
// implementation. If the call returns a Sum or a Largest, the results are reduced into the operation's slot.
#pragma once

#include <type_traits>
#include <utility>
#include <variant>

#include "backend/operations/assembled.hpp"
#include "backend/operations/bottom_solve.hpp"
#include "backend/operations/ghosts.hpp"
#include "backend/operations/residuals.hpp"
#include "backend/operations/setup.hpp"
#include "backend/operations/smoothers.hpp"
#include "backend/operations/transfers.hpp"
#include "backend/operations/vectors.hpp"
#include "backend/operations/wall_weights.hpp"

namespace fvmg {

template <class T, class... More>
using OperationsAnd =
    std::variant<Combine<T>, Multiply<T>, Dot<T>, MaxNorm<T>, CopyCells<T>, FillWalls<T>, Restrict<T>,
                 Interpolate<T, 2>, Sweep<T, 2>, Sweep<T, 4>, Relax<T, 2>, Relax<T, 4>, RelaxTwice<T>,
                 RedBlack<T, 2>, RedBlack<T, 4>, Residual<T, 2>, Residual<T, 4>, RestrictResidual<T, 2>,
                 RestrictResidual<T, 4>, BottomSolve<T, 2>, BottomSolve<T, 4>, WeighWalls<T, 2>,
                 WeighWalls<T, 4>, Assemble<T, 2>, Assemble<T, 4>, SparseSweeps<T>, SparseRestrictResidual<T>,
                 FoldedInterpolate<T, 2>, More...>;

// Float levels only run V-cycles, on coefficients rounded from the double ones.
template <class T>
using Operation = std::conditional_t<
    std::is_same_v<T, float>, OperationsAnd<float, Combine<float, double>>,
    OperationsAnd<double, Combine<double, float>, Interpolate<double, 4>, FoldedInterpolate<double, 4>,
                  Sample<Separable>, Sample<SphereFaces>, CopyDense, AnyOutOfRange, RestrictFaces,
                  ExtrapolateBeta, InvertDiagonal<2>, InvertDiagonal<4>, BoundSpectrum<2>, BoundSpectrum<4>,
                  Deviation>>;

template <class Op>
using ResultOf = std::invoke_result_t<const Op&, decltype(Op::parts.first), Index3>;

template <class Op>
concept has_plain_form = requires {
  typename ResultOf<Op>;
};

template <class Op>
concept has_stencil = requires(Op op) {
  op.matrix;
};

template <class Op>
concept Reducing = !std::is_void_v<ResultOf<Op>>;

}  // namespace fvmg
