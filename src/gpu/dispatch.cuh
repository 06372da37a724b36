// Which kernels carry out an operation.
#pragma once

#include <variant>

#include "gpu/kernels.cuh"

namespace fvmg::gpu {

class Dispatcher {
 public:
  Dispatcher(Kernels kernels, Launcher& launcher) : tuned_(kernels == Kernels::tuned), launcher_(launcher) {}

  void operator()(const Operation<double>& operation) {
    std::visit([this](const auto& op) { run<double>(op); }, operation);
  }
  void operator()(const Operation<float>& operation) {
    std::visit([this](const auto& op) { run<float>(op); }, operation);
  }

 private:
  // Up to this size, latency matters more than bytes.
  static constexpr std::int64_t most_prompt_cells = 1 << 19;

  template <class T, int Order>
  void run(const BottomSolve<T, Order>& op) {
    launch_assembled(op, launcher_);
  }

  // The tiles leave black wrong along the j and k walls. It is swept again there, once the ghosts have seen
  // the new red.
  template <class T>
  void run(const RedBlack<T, 4>& op) {
    launch_tiled(op, launcher_);
    if (!op.last) return;
    Sweep<T, 4> again = op.sweep(1);
    again.parts = op.wall_rows;
    run_untiled<T>(walls_of_wall_rows(op).on(again.u));
    run_untiled<T>(again);
    run_untiled<T>(walls_of_wall_rows(op));
  }

  template <class T, class Op>
  void run(const Op& op) {
    if constexpr (requires { launch_by_bricks(op, launcher_); }) {
      if (tuned_ && op.matrix.bricks) return launch_by_bricks(op, launcher_);
    }
    bool tiled = false;
    if constexpr (requires { launch_tiled(op, launcher_); }) {
      tiled = !has_plain_form<Op> || (tuned_ && on_tiled_level(op));
      if (tiled) launch_tiled(op, launcher_);
    }
    if constexpr (has_plain_form<Op>) {
      if (!tiled) run_untiled<T>(op);
    }
    if constexpr (requires { op.last; }) {
      if (op.last) run_untiled<T>(tiled ? walls_of_wall_rows(op) : op.walls);
    }
  }

  template <class T, class Op>
  void run_untiled(const Op& op) {
    if (op.parts.count == 0) return;
    if constexpr (requires { launch_assembled(op, launcher_); }) {
      if (tuned_) return launch_assembled(op, launcher_);
    }
    if constexpr (requires { launch_prompt(op, launcher_); }) {
      // A sweep has the most to prepare, and so gains up to a larger size.
      constexpr std::int64_t most = most_prompt_cells / (requires { op.last; } ? 1 : 8);
      if (tuned_ && cells_in(op.parts) <= most) return launch_prompt(op, launcher_);
    }
    if constexpr (requires { launch_by_rows(op, launcher_); }) {
      if (tuned_) return launch_by_rows(op, launcher_);
    }
    launch_plain_operation<T>(op, launcher_);
  }

  template <class Op>
  static bool on_tiled_level(const Op& op) {
    if constexpr (has_stencil<Op>) {
      return op.matrix.tiled;
    } else {
      return op.tiled;
    }
  }

  template <class Part>
  static std::int64_t cells_in(const Parts<Part>& parts) {
    return parts.first.cells.size() * parts.count;
  }

  template <class Op>
  static decltype(Op::walls) walls_of_wall_rows(const Op& op) {
    auto walls = op.walls;
    walls.parts = op.wall_row_faces;
    return walls;
  }

  bool tuned_;
  Launcher& launcher_;
};

}  // namespace fvmg::gpu
