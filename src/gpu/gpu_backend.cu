#include "gpu/gpu_backend.hpp"
#include "gpu/instruments.cuh"
#include "gpu/queue.cuh"
#include "gpu/tiled_launch.cuh"

namespace fvmg {
namespace gpu {
namespace {

__global__ void probe_kernel() {}

// A stream and the work on its way there. Arrays share it, as none may be freed under a waiting command.
struct Device {
  explicit Device(int index) {
    FVMG_CHECK(GPU(SetDevice)(index));
    FVMG_CHECK(GPU(StreamCreateWithFlags)(&launcher.stream, GPU(StreamNonBlocking)));
    FVMG_CHECK(GPU(EventCreateWithFlags)(&mark, GPU(EventDisableTiming)));
    FVMG_CHECK(GPU(Malloc)(reinterpret_cast<void**>(&launcher.results.tally), sizeof(Tally)));
    FVMG_CHECK(GPU(MemsetAsync)(launcher.results.tally, 0, sizeof(Tally), launcher.stream));
    FVMG_CHECK(vendor::allocate_pinned(reinterpret_cast<void**>(&launcher.results.slots),
                                       slot_count * sizeof(double)));
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    (void)vendor::free_pinned(launcher.results.slots);
    (void)GPU(Free)(launcher.results.tally);
    (void)GPU(EventDestroy)(mark);
    (void)GPU(StreamDestroy)(launcher.stream);
  }

  void wait() {
    queue.flush();
    queue.restart();
    FVMG_CHECK(GPU(StreamSynchronize)(launcher.stream));
  }

  Launcher launcher;
  Queue queue{launcher};
  GPU(Event_t) mark{};
};

// Krylov methods combine vectors with factors that differ every time.
template <class Op>
bool recurs(const Op& op) {
  const auto simple = [](double factor) { return factor == 0 || factor == 1; };
  if constexpr (requires { op.c; }) return simple(op.a) && simple(op.b) && simple(op.c);
  return !std::is_base_of_v<OverCells, Op>;  // and set-up happens once
}

class GpuBackend final : public Backend {
 public:
  GpuBackend(int index, const std::string& tile) : index_(index), device_(std::make_shared<Device>(index)) {
    vendor::DeviceProperties properties{};
    char bus_id[32] = {};
    GPU(FuncAttributes) probe{};
    Launcher& launcher = device_->launcher;
    FVMG_CHECK(GPU(GetDeviceProperties)(&properties, index));
    FVMG_CHECK(GPU(DeviceGetPCIBusId)(bus_id, sizeof bus_id, index));
    FVMG_CHECK(GPU(DeviceGetAttribute)(&launcher.shared_memory, vendor::shared_memory_limit, index));
    // Fails if the build has no code for this card.
    FVMG_CHECK(GPU(FuncGetAttributes)(&probe, reinterpret_cast<const void*>(probe_kernel)));
    identity_ = {vendor::name, properties.name, bus_id};
    launcher.multiprocessors = properties.multiProcessorCount;
    launcher.start_early = vendor::can_start_early(probe);
    launcher.tile = tile;

    bool fits = false;
    for_each_shape([&](auto shape) {
      if (tile.empty() || tile == name_of(shape))
        fits = fits || shared_bytes_of(shape) <= launcher.shared_memory;
    });
    if (!fits) {
      throw InputError((tile.empty() ? "every tile" : "tile " + tile) + " needs more than the " +
                       std::to_string(launcher.shared_memory) + " bytes of shared memory that " +
                       identity_.name + " has");
    }
  }

  Identity identity() const override { return identity_; }
  bool is_gpu() const override { return true; }
  Counters counters() const override { return {device_->launcher.launches, copies_, copied_bytes_}; }
  std::size_t free_bytes() const override {
    std::size_t free = 0, total = 0;
    FVMG_CHECK(GPU(MemGetInfo)(&free, &total));
    return free;
  }
  // Opened on demand, as the vendor's management library is slow to start.
  Instruments* instruments() override {
    if (!instruments_)
      instruments_ = open_instruments(index_, identity_.bus_id, device_->launcher, device_->queue);
    return instruments_.get();
  }

  Memory allocate(std::size_t bytes) override {
    void* memory = nullptr;
    FVMG_CHECK(GPU(Malloc)(&memory, bytes));
    return own(memory, [](void* data) { return GPU(Free)(data); });
  }
  Memory allocate_pinned(std::size_t bytes) override {
    void* memory = nullptr;
    FVMG_CHECK(vendor::allocate_pinned(&memory, bytes));
    return own(memory, vendor::free_pinned);
  }
  bool on_device(const void* data) const override {
    bool answer = false;
    FVMG_CHECK(vendor::is_device_memory(data, answer));
    return answer;
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    count_copy(bytes);
    device_->queue.flush();
    FVMG_CHECK(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDefault), device_->launcher.stream));
  }

  void select(Kernels kernels) override { device_->queue.select(kernels); }
  void run(const Operation<double>& operation) override { enqueue(operation); }
  void run(const Operation<float>& operation) override { enqueue(operation); }

  double reduced(Slot slot) override {
    wait();
    count_copy(sizeof(double));
    return device_->launcher.results.slots[static_cast<int>(slot)];
  }
  void wait() override { device_->wait(); }
  void mark() override {
    device_->queue.flush();
    FVMG_CHECK(GPU(EventRecord)(device_->mark, device_->launcher.stream));
  }
  void wait_for_mark() override {
    device_->queue.flush();
    device_->queue.restart();
    FVMG_CHECK(GPU(EventSynchronize)(device_->mark));
  }

 private:
  template <class Variant>
  void enqueue(const Variant& operation) {
    if (std::visit([](const auto& op) { return recurs(op); }, operation))
      return device_->queue.push(operation);
    device_->queue.push_once(operation);
  }

  template <class Free>
  Memory own(void* memory, Free free) const {
    return {static_cast<std::byte*>(memory), [device = device_, free](std::byte* data) {
              try {
                device->wait();
              } catch (const std::runtime_error&) {  // a failed GPU fails the next call too, which can throw
              }
              (void)free(data);
            }};
  }

  void count_copy(std::size_t bytes) {
    ++copies_;
    copied_bytes_ += static_cast<std::int64_t>(bytes);
  }

  int index_;
  std::shared_ptr<Device> device_;
  std::unique_ptr<Instruments> instruments_;
  Identity identity_;
  std::int64_t copies_ = 0, copied_bytes_ = 0;
};

}  // namespace
}  // namespace gpu

GpuSupport gpu_support() {
  GpuSupport support{vendor::kind, 0, {}, {}};
  gpu::for_each_shape([&](auto shape) { support.tiles.push_back(gpu::name_of(shape)); });
  if (const auto status = GPU(GetDeviceCount)(&support.devices); status != GPU(Success)) {
    support.devices = 0;
    support.why_none = GPU(GetErrorString)(status);
  }
  return support;
}

std::unique_ptr<Backend> open_gpu(int device, const std::string& tile) {
  return std::make_unique<gpu::GpuBackend>(device, tile);
}

}  // namespace fvmg
