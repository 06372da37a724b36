// What the solver asks of a CPU or a GPU: memory, and operations over the boxes of a level.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "backend/instruments.hpp"
#include "backend/operation.hpp"
#include "fvmg/settings.hpp"

namespace fvmg {

struct Identity {
  std::string backend;  // "cpu", "cuda" or "hip"
  std::string name;     // the processor or card
  std::string bus_id;   // empty on a CPU
};

// Totals since the back end was opened.
struct Counters {
  std::int64_t launches = 0;
  std::int64_t host_device_copies = 0;
  std::int64_t host_device_bytes = 0;
};

using Memory = std::shared_ptr<std::byte>;

// Work runs in the order given, but a GPU may start it late: only wait() and reduced() say it is done.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Identity identity() const = 0;
  virtual bool is_gpu() const = 0;
  virtual Counters counters() const = 0;
  virtual std::size_t free_bytes() const = 0;
  // Null on a CPU.
  virtual Instruments* instruments() { return nullptr; }

  // Memory that operations read and write, aligned for any vector load and not yet touched.
  virtual Memory allocate(std::size_t bytes) = 0;
  // Host memory that copy() reaches at full speed.
  virtual Memory allocate_pinned(std::size_t bytes) = 0;
  // Whether `data` is in a GPU's own memory.
  virtual bool on_device(const void* data) const = 0;
  // Either side may be host memory, which must then stay as it is until wait().
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

  virtual void select(Kernels kernels) = 0;
  // The operations that follow are on the level with `n` cells along each axis.
  virtual void at_level(Index3 /*n*/) {}
  virtual void run(const Operation<double>& operation) = 0;
  virtual void run(const Operation<float>& operation) = 0;

  // This rank's result of the last reduction into `slot`.
  virtual double reduced(Slot slot) = 0;
  virtual void wait() = 0;
  // wait_for_mark() waits for the work given before mark(), and lets later work run on meanwhile.
  virtual void mark() = 0;
  virtual void wait_for_mark() = 0;
};

// An array in a back end's memory.
template <class T>
class Array {
 public:
  Array() = default;
  explicit Array(Memory memory) : memory_(std::move(memory)) {}
  Array(Backend& backend, std::size_t count) : memory_(backend.allocate(count * sizeof(T))) {}
  Array(Backend& backend, const std::vector<T>& values) : Array(backend, values.size()) {
    backend.copy(data(), values.data(), values.size() * sizeof(T));
    backend.wait();
  }

  T* data() const { return reinterpret_cast<T*>(memory_.get()); }

 private:
  Memory memory_;
};

// A table of parts in a back end's memory.
template <class Part>
class PartTable {
 public:
  PartTable() = default;
  PartTable(Backend& backend, std::vector<Part> parts) {
    if (parts.empty()) return;
    const auto larger = [](const Part& a, const Part& b) { return a.cells.size() > b.cells.size(); };
    if constexpr (std::is_same_v<Part, Copy>) {  // the copies into a box share lines, and so stay together
      std::iter_swap(parts.begin(), std::min_element(parts.begin(), parts.end(), larger));
    } else {
      std::stable_sort(parts.begin(), parts.end(), larger);
    }
    storage_ = Array<Part>(backend, parts);
    parts_ = {storage_.data(), static_cast<int>(parts.size()), {}, parts.front()};
    for (const Part& part : parts) parts_.extent = max(parts_.extent, part.cells.extent());
    parts_.alike =
        std::ranges::all_of(parts, [&](const Part& part) { return part.cells.extent() == parts_.extent; });
  }

  const Parts<Part>& parts() const { return parts_; }

 private:
  Array<Part> storage_;
  Parts<Part> parts_;
};

}  // namespace fvmg
