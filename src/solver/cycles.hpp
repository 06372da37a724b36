// The multigrid cycles. Each works on the u and f of the level at `depth`, and on all coarser levels.
#pragma once

#include <optional>

#include "solver/hierarchy.hpp"

namespace fvmg {

struct Cycles {
  Method method;
  Hierarchy<double> full;
  std::optional<Hierarchy<float>> rounded;  // with mixed precision, V- and W-cycles run here

  // One cycle of method.cycle from u = 0. With `measure_rhs`, leaves max|f| in Slot::rhs_norm.
  void from_zero(int depth, bool measure_rhs);
  // Starts on max|f - A u|, in Slot::scratch. Also stores the residual in `out`, if that is a field, and
  // with `to_improve` wherever improve() needs it.
  void measure_residual(int depth, Field<double> out, bool to_improve);
  // One V- or W-cycle on the present u, after measure_residual().
  void improve(int depth);

 private:
  void f_cycle(int depth, bool measure_rhs);
  void correct_in_float(int depth, bool add);
};

}  // namespace fvmg
