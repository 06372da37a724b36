#include "cpu/cpu_backend.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <stdexcept>

#include "cpu/host.hpp"
#include "cpu/plain.hpp"
#include "cpu/tuned.hpp"

namespace fvmg {
namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend(int threads, std::int64_t serial_cells) : threads_(threads), serial_cells_(serial_cells) {}

  Identity identity() const override { return {"cpu", processor_name(), ""}; }
  bool is_gpu() const override { return false; }
  Counters counters() const override { return {}; }
  std::size_t free_bytes() const override { return free_host_bytes(); }

  // Large arrays get huge pages, as a sweep has many streams going at once. Each starts a few cache
  // lines further into its page than the last, so that the streams do not fight over the same cache sets.
  Memory allocate(std::size_t bytes) override {
    constexpr std::size_t line = 64, huge_page = 2 << 20;
    const bool large = bytes >= huge_page / 4;
    const std::size_t stagger = large ? allocations_++ % 16 * 69 * line : 0;
    const std::align_val_t alignment{large ? huge_page : line};
    const std::size_t size = large ? (bytes + stagger + huge_page - 1) / huge_page * huge_page : bytes;
    auto* const block = static_cast<std::byte*>(::operator new(size, alignment));
    if (large) madvise(block, size, MADV_HUGEPAGE);  // only advice: small pages work too
    return {block + stagger, [=](std::byte*) { ::operator delete(block, alignment); }};
  }
  Memory allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
  bool on_device(const void* /*data*/) const override { return false; }
  void copy(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }

  void select(Kernels kernels) override { tuned_ = kernels == Kernels::tuned; }
  void run(const Operation<double>& operation) override { dispatch(operation); }
  void run(const Operation<float>& operation) override { dispatch(operation); }

  double reduced(Slot slot) override { return results_.at(static_cast<int>(slot)); }
  void wait() override {}
  void mark() override {}
  void wait_for_mark() override {}

 private:
  // The workers of a bottom solve.
  struct Workers {
    CpuBackend& backend;

    template <class Op>
    void run(const Op& op) const {
      backend.execute(op);
    }
    template <class Op>
    double reduce(const Op& op) const {
      backend.execute(op);
      return backend.reduced(op.slot);
    }
  };

  template <class Variant>
  void dispatch(const Variant& operation) {
    std::visit([this](const auto& op) { this->execute(op); }, operation);
  }

  template <class T, int Order>
  void execute(const BottomSolve<T, Order>& op) {
    Workers workers{*this};
    op.run_on(workers);
  }

  template <class T, int Order>
  void execute(const RedBlack<T, Order>& op) {
    cpu::run_tuned(op, threads_for(op));
  }

  template <class T>
  void execute(const RelaxTwice<T>& /*op*/) {
    throw std::logic_error("only a GPU fuses Jacobi and Chebyshev sweeps");
  }

  template <class Op>
  void execute(const Op& op) {
    const int threads = threads_for(op);
    if constexpr (requires { cpu::run_tuned(op, threads); }) {
      if (tuned_) {
        if constexpr (Reducing<Op>) {
          results_.at(static_cast<int>(op.slot)) = cpu::run_tuned(op, threads);
        } else {
          cpu::run_tuned(op, threads);
        }
        return;
      }
    }
    [[maybe_unused]] const double result = cpu::traverse(op, threads);
    if constexpr (Reducing<Op>) results_.at(static_cast<int>(op.slot)) = result;
    if constexpr (requires { op.last; }) {
      if (op.last) execute(op.walls);
    }
  }

  // Waking threads costs more than a small level does. A larger one always gets them all: OpenMP runtimes
  // may end the threads that a smaller team leaves out, and start them again for the next.
  template <class Op>
  int threads_for(const Op& op) const {
    std::int64_t cells = 0;
    if constexpr (requires { op.boxes; }) {
      cells = cells_in_boxes(op.boxes);
    } else if constexpr (requires { op.parts.first.box; }) {
      cells = cells_in_boxes(op.parts);
    } else {
      for (int index = 0; index < op.parts.count; ++index) cells += op.parts[index].cells.size();
      cells /= 2;  // a small level has more ghosts than cells
    }
    return cells <= serial_cells_ ? 1 : threads_;
  }

  int threads_;
  std::int64_t serial_cells_;
  bool tuned_ = true;
  std::size_t allocations_ = 0;
  std::array<double, slot_count> results_{};
};

}  // namespace

std::unique_ptr<Backend> open_cpu(int threads, std::int64_t serial_cells) {
  return std::make_unique<CpuBackend>(threads, serial_cells);
}

}  // namespace fvmg
