#include "gpu/kernels.cuh"
#include "gpu/schedule.cuh"

namespace fvmg::gpu {
namespace {

// Up to this size a level is quicker in one block than in a launch for each operation.
const std::int64_t one_block_cells = vendor::tune("ONEBLOCK", 1728);
// From this size on, tiles beat the plain kernels.
const std::int64_t tiled_cells = vendor::tune("TILED", 1 << 20);

template <class Op, class... Listed>
constexpr int index_in(const std::variant<Listed...>* /*list*/) {
  int index = 0;
  return ((std::is_same_v<Op, Listed> || (++index, false)) || ...) ? index : -1;
}

class Scheduler {
 public:
  Scheduler(Kernels kernels, const Launcher& launcher)
      : tuned_(kernels == Kernels::tuned), always_tiled_(!launcher.tile.empty()) {}

  void add(const MemoryCopy& copy) {
    step([copy](Launcher& launcher) {
      FVMG_CHECK(GPU(MemcpyAsync)(copy.to, copy.from, copy.bytes, GPU(MemcpyDefault), launcher.stream));
    });
  }
  void add(const Operation<double>& operation) {
    std::visit([this](const auto& op) { add_op<double>(op); }, operation);
  }
  void add(const Operation<float>& operation) {
    std::visit([this](const auto& op) { add_op<float>(op); }, operation);
  }

  Schedule finish() {
    end_program();
    return std::move(schedule_);
  }

 private:
  template <class T, int Order>
  void add_op(const BottomSolve<T, Order>& op) {
    instruct<T>(op);
  }

  // The tiles leave black wrong near the walls. It is swept again there, once the ghosts have seen the new red.
  template <class T, int Order>
  void add_op(const RedBlack<T, Order>& op) {
    step([op](Launcher& launcher) { launch_tiled(op, launcher); });
    if (!op.last) return;
    Sweep<T, Order> shell = op.black_sweep();
    shell.parts = op.shell;
    add_op<T>(op.walls.on(op.halfway()));
    add_op<T>(shell);
  }

  template <class T, class Op>
  void add_op(const Op& op) {
    if (op.parts.count > 0) add_kernel<T>(op);
    if constexpr (requires { op.last; }) {
      if (op.last) add_op<T>(op.walls);
    }
  }

  template <class T, class Op>
  void add_kernel(const Op& op) {
    const std::int64_t cells = op.parts.first.cells.size() * op.parts.count;
    if constexpr (requires(Launcher launcher) { launch_tiled(op, launcher); }) {
      const bool whole_pairs = op.parts.first.cells.hi.i % 2 == 0;
      if (tuned_ && whole_pairs && (cells >= tiled_cells || always_tiled_)) {
        return step([op](Launcher& launcher) { launch_tiled(op, launcher); });
      }
    }
    if (tuned_ && fits_one_block(op, cells) && instruct<T>(op)) return;
    step([operation = Operation<T>(op)](Launcher& launcher) { launch_plain_operation<T>(operation, launcher); });
  }

  template <class Op>
  static bool fits_one_block(const Op& op, std::int64_t cells) {
    if constexpr (requires { op.slot; }) {
      if (op.slot != Slot::unused) return false;
    }
    // Clearing a field covers its padding too, and has next to nothing to do for each cell.
    const bool light = requires { op.c; };
    return cells <= (light ? 8 : 1) * one_block_cells && op.parts.count <= 26;
  }

  // Appends to the open program, if a one-block kernel has this operation.
  template <class T, class Op>
  bool instruct(const Op& op) {
    constexpr int at_order_2 = index_in<Op>(static_cast<OneBlockOperation<T, 2>*>(nullptr));
    constexpr int at_order_4 = index_in<Op>(static_cast<OneBlockOperation<T, 4>*>(nullptr));
    if constexpr (at_order_2 < 0 && at_order_4 < 0) {
      return false;
    } else {
      // Some operations are the same at both orders, and may join a program of either.
      const bool joins = (at_order_2 >= 0 && open_ == &OneBlock<T, 2>::launch) || (at_order_4 >= 0 && open_ == &OneBlock<T, 4>::launch);
      if (!joins) {
        if (!(any_order_ && open_ == &OneBlock<T, 4>::launch)) end_program();
        open_ = at_order_4 >= 0 ? &OneBlock<T, 4>::launch : &OneBlock<T, 2>::launch;
      }
      any_order_ = any_order_ && at_order_2 == at_order_4;
      Instruction& instruction = schedule_.instructions.emplace_back();
      std::memcpy(instruction.operation, &op, sizeof op);
      instruction.kind = std::max(at_order_2, at_order_4);
      return true;
    }
  }

  void end_program() {
    const int first = program_start_, end = static_cast<int>(schedule_.instructions.size());
    if (end > first) {
      schedule_.steps.emplace_back([launch = open_, first, end](Launcher& launcher, const Instruction* instructions) {
        launch(instructions + first, end - first, launcher);
      });
    }
    program_start_ = end;
    open_ = nullptr;
    any_order_ = true;
  }

  template <class Launch>
  void step(Launch launch) {
    end_program();
    schedule_.steps.emplace_back([launch](Launcher& launcher, const Instruction* /*instructions*/) { launch(launcher); });
  }

  bool tuned_, always_tiled_;
  Schedule schedule_;
  void (*open_)(const Instruction*, int, Launcher&) = nullptr;  // the kernel of the program being written
  int program_start_ = 0;
  bool any_order_ = true;  // so far, that program would suit either order's kernel
};

}  // namespace

Schedule schedule(std::span<const Command> commands, Kernels kernels, const Launcher& launcher) {
  Scheduler scheduler(kernels, launcher);
  for (const Command& command : commands) std::visit([&](const auto& part) { scheduler.add(part); }, command);
  return scheduler.finish();
}

}  // namespace fvmg::gpu
