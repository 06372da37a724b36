#include "machine/imitation_backends.hpp"

#include <utility>

#include "cpu/cpu_backend.hpp"

namespace fvmg {
namespace {

class Imitation final : public Backend {
 public:
  explicit Imitation(Identity identity) : identity_(std::move(identity)) {}

  Identity identity() const override { return identity_; }
  bool is_gpu() const override { return !identity_.bus_id.empty(); }
  std::size_t free_bytes() const override { return imitation::free_gpu_bytes; }

  // Opening a machine calls none of these.
  Counters counters() const override { return {}; }
  Memory allocate(std::size_t) override { return {}; }
  Memory allocate_pinned(std::size_t) override { return {}; }
  void copy(void*, const void*, std::size_t) override {}
  bool on_device(const void*) const override { return false; }
  void select(Kernels) override {}
  void run(const Operation<double>&) override {}
  void run(const Operation<float>&) override {}
  double reduced(Slot) override { return 0; }
  void wait() override {}
  void mark() override {}
  void wait_for_mark() override {}

 private:
  Identity identity_;
};

}  // namespace

GpuSupport gpu_support() { return imitation::gpus; }

std::unique_ptr<Backend> open_gpu(int device, const std::string& tile) {
  if (tile == "huge" && device > 0) throw InputError("the tile does not fit GPU " + std::to_string(device));
  return std::make_unique<Imitation>(Identity{"cuda", "card", "bus " + std::to_string(device)});
}

std::unique_ptr<Backend> open_cpu(int threads, std::int64_t serial_cells) {
  const std::string name =
      std::to_string(threads) + " threads above " + std::to_string(serial_cells) + " cells";
  return std::make_unique<Imitation>(Identity{"cpu", name, ""});
}

}  // namespace fvmg
