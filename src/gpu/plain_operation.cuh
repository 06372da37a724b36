// The plain kernel of each operation.
#pragma once

#include "gpu/kernels.cuh"
#include "gpu/plain.cuh"

namespace fvmg::gpu {

template <class T>
void launch_plain_operation(const Operation<T>& operation, Launcher& launcher) {
  std::visit(
      [&]<class Op>(const Op& op) {
        if constexpr (has_plain_form<Op>) {
          launch_plain(op, launcher);
        } else {
          throw std::logic_error("this operation has no plain kernel");
        }
      },
      operation);
}

}  // namespace fvmg::gpu
