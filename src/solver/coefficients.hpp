// From the coefficients of the finest level to a usable matrix on every level.
#pragma once

#include "numerics/problem.hpp"
#include "solver/cycles.hpp"

namespace fvmg {

// Once the finest level holds beta and the mass term on its own cells and faces. Throws InputError,
// on all `ranks`, if they make the operator unusable.
void build_matrices(Cycles& cycles, const Communicator& ranks);

// A tabulated function in the memory of a level's back end. Operations that use it must end before it does.
class LevelFunction {
 public:
  LevelFunction(Level<double>& level, const SeparableTable& table)
      : level_(level),
        factors_(level.backend, table.factors),
        function_{factors_.data(), table.terms, table.pitch} {}

  // With `faces` = along(d), on the faces normal to axis d.
  void sample_into(Field<double> out, Index3 faces = {}) const {
    level_.run(Sample<Separable>{{level_.view.boxes, faces}, out, function_});
    level_.backend.wait();
  }
  // max|u - function| on this rank, over the cells and the ghosts within `reach` of them.
  double distance_to(Field<double> u, int reach = 0) const {
    level_.run(Deviation{{level_.view.boxes, {}}, u, function_, reach});
    return level_.reduced_here(Slot::scratch);
  }

 private:
  Level<double>& level_;
  Array<double> factors_;
  Separable function_;
};

}  // namespace fvmg
