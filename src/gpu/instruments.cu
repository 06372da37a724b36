#include "gpu/instruments.cuh"
#include "profiling.cuh"

namespace fvmg::gpu {
namespace {

// An event would do the same, but would keep small kernels from starting early, and cost more than they do.
__global__ void stamp_kernel(std::uint64_t* log) {
  vendor::let_next_kernel_start();
  vendor::wait_for_last_kernel();
  const std::uint64_t now = vendor::steady_ticks();
  log[++log[0]] = now;
}

constexpr int block_threads = 256;

__global__ void add_kernel(double2* y, const double2* x, std::int64_t count) {
  vendor::wait_for_last_kernel();
  const std::int64_t at = std::int64_t{blockIdx.x} * block_threads + threadIdx.x;
  if (at < count) y[at] = double2{y[at].x + x[at].x, y[at].y + x[at].y};
}

constexpr int chains = 8, links = 1 << 14;

// The result is never negative, but the compiler cannot know that.
__global__ void multiply_add_kernel(double factor, double* result) {
  vendor::wait_for_last_kernel();
  double values[chains], sum = 0;
  for (int chain = 0; chain < chains; ++chain) values[chain] = threadIdx.x + chain;
#pragma unroll 16
  for (int link = 0; link < links; ++link) {
    for (double& value : values) value = value * factor + factor;
  }
  for (const double value : values) sum += value;
  if (sum < 0) *result = sum;
}

class GpuInstruments final : public Instruments {
 public:
  GpuInstruments(int device, const std::string& bus_id, Launcher& launcher, Queue& queue)
      : device_(device), sensors_(bus_id), launcher_(launcher), queue_(queue) {}

  CardFacts facts() override {
    int runtime = 0, kilohertz = 0, memory_kilohertz = 0;
    FVMG_CHECK(GPU(RuntimeGetVersion)(&runtime));
    FVMG_CHECK(GPU(DeviceGetAttribute)(&kilohertz, vendor::peak_clock, device_));
    FVMG_CHECK(GPU(DeviceGetAttribute)(&memory_kilohertz, vendor::peak_memory_clock, device_));
    return {sensors_.driver(), vendor::runtime_name(runtime), kilohertz / 1000, memory_kilohertz / 1000,
            sensors_.power_cap_watts()};
  }
  std::optional<double> joules() override { return sensors_.joules(); }

  void stamp(std::uint64_t* log) override { queue_.push(Stamp{log}); }
  void push_range(const std::string& name) override {
    queue_.use_graphs(false);
    ++open_ranges_;
    vendor::push_range(name.c_str());
  }
  void pop_range() override {
    vendor::pop_range();
    queue_.use_graphs(--open_ranges_ == 0);
  }

  void add_arrays(double* y, const double* x, std::int64_t count) override {
    queue_.flush();
    launcher_.launch(add_kernel, count / 2 / block_threads + 1, block_threads, 0,
                     reinterpret_cast<double2*>(y), reinterpret_cast<const double2*>(x), count / 2);
  }
  double multiply_add() override {
    const int blocks = 32 * launcher_.multiprocessors;
    queue_.flush();
    launcher_.launch(multiply_add_kernel, blocks, block_threads, 0, 0.5, launcher_.results.slots);
    return 2.0 * chains * links * block_threads * blocks;
  }

 private:
  int device_;
  vendor::Sensors sensors_;
  Launcher& launcher_;
  Queue& queue_;
  int open_ranges_ = 0;
};

}  // namespace

void Stamp::launch(Launcher& launcher) const { launcher.launch(stamp_kernel, 1, 1, 0, log); }

std::unique_ptr<Instruments> open_instruments(int device, const std::string& bus_id, Launcher& launcher,
                                              Queue& queue) {
  return std::make_unique<GpuInstruments>(device, bus_id, launcher, queue);
}

}  // namespace fvmg::gpu
