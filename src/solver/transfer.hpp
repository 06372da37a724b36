// Restriction and interpolation between two neighbouring levels.
#pragma once

#include <optional>

#include "solver/level.hpp"

namespace fvmg {

// The kernels need each fine box to lie over one coarse box in the same memory. Where it does not, because
// the coarse level has gathered onto fewer ranks, moved to the CPU or been cut anew, they work on a staging
// copy of the coarse cells under this rank's block, and a copy plan does the rest.
template <class T>
class Transfer {
 public:
  Transfer(Level<T>& fine, Level<T>& coarse);

  // to = restrict(from). The max norm of `from` is left in `slot`.
  void restrict(Field<T> from, Field<T> to, Slot slot = Slot::unused);
  // coarse f = restrict(fine f - A u), and coarse u = 0
  void pose_coarse_problem();
  // fine u += interpolate(coarse u), quadratically
  void add_correction();
  // fine u = interpolate(coarse u), at the order of the operator
  void interpolate_solution();
  // The coarse beta on the faces normal to `axis`, without its ghosts.
  void restrict_beta(int axis);

 private:
  struct Staging {
    Staging(Level<T>& fine, Level<T>& coarse, const Decomposition& blocks);

    Layout layout;
    Array<T> reds, blacks;
    Exchange<T> down, up;

    Field<T> field() const { return {reds.data(), blacks.data()}; }
  };

  // Calls write(field) with a field that the fine boxes lie over, and sees that the values reach `to`.
  template <class Write>
  void send_down(Field<T> to, Write write);
  template <int Degree>
  void interpolate(bool add);

  Level<T>& fine_;
  Level<T>& coarse_;
  std::optional<Staging> staging_;
  Cover cover_;
};

// Only double levels need these.
template <>
void Transfer<double>::interpolate_solution();
template <>
void Transfer<double>::restrict_beta(int axis);

}  // namespace fvmg
