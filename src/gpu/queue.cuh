// Operations wait here until the host needs a result, or enough have gathered. Each such segment is captured
// as a graph the first time, and replayed whenever the same operations come again. So the solver runs the
// same code in every solve, and knows nothing of graphs.
#pragma once

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <vector>

#include "gpu/dispatch.cuh"

namespace fvmg::gpu {

// Instruments::stamp(), which takes its turn among the operations.
struct Stamp {
  std::uint64_t* log;

  void launch(Launcher& launcher) const;
  static std::size_t index() { return std::variant_size_v<Operation<double>>; }  // as an Operation has
  bool operator==(const Stamp&) const = default;
};

using Command = std::variant<Operation<double>, Operation<float>, Stamp>;

class Queue {
 public:
  explicit Queue(Launcher& launcher) : launcher_(launcher) {}

  void select(Kernels kernels) {
    if (kernels != kernels_) flush();
    kernels_ = kernels;
  }

  void use_graphs(bool wanted) {
    flush();
    use_graphs_ = wanted;
  }

  void push(const Command& command) {
    if (!use_graphs_) return push_once(command);
    waiting_.push_back(command);
    if (waiting_.size() < segment_length_) return;
    flush();
    segment_length_ = std::min(2 * segment_length_, longest_segment);
  }

  // For an operation that will not come again, and is not worth a graph.
  void push_once(const Command& command) {
    flush();
    launch(command, launcher_);
  }

  // Starts everything that is waiting.
  void flush() {
    if (waiting_.empty()) return;
    const Segment& segment = find_or_capture();
    waiting_.clear();
    FVMG_CHECK(GPU(GraphLaunch)(segment.graph.get(), launcher_.stream));
    launcher_.launches += segment.launches;
  }

  // The host is about to wait. The GPU will then be idle until it gets a segment, so let that be short.
  void restart() { segment_length_ = shortest_segment; }

 private:
  static constexpr std::size_t shortest_segment = 16, longest_segment = 256, most_segments = 4096;

  // A failure here cannot be thrown, and resurfaces in the next checked call.
  struct DestroyGraph {
    void operator()(GPU(GraphExec_t) graph) const { (void)GPU(GraphExecDestroy)(graph); }
  };
  struct Segment {
    std::vector<Command> commands;
    Kernels kernels;
    std::unique_ptr<std::remove_pointer_t<GPU(GraphExec_t)>, DestroyGraph> graph;
    std::int64_t launches = 0;
  };

  void launch(const Command& command, Launcher& launcher) const {
    const auto launch_one = [&]<class One>(const One& one) {
      if constexpr (std::is_same_v<One, Stamp>) {
        one.launch(launcher);
      } else {
        Dispatcher(kernels_, launcher)(one);
      }
    };
    std::visit(launch_one, command);
  }

  const Segment& find_or_capture() {
    std::size_t hash = 0;
    for (const Command& command : waiting_) {
      hash = hash * 131 + std::visit([](const auto& operation) { return operation.index(); }, command);
    }
    for (auto [known, end] = segments_.equal_range(hash); known != end; ++known) {
      if (known->second.kernels == kernels_ && known->second.commands == waiting_) return known->second;
    }
    if (segments_.size() == most_segments) {
      FVMG_CHECK(GPU(StreamSynchronize)(launcher_.stream));
      segments_.clear();
    }
    return segments_.emplace(hash, capture())->second;
  }

  Segment capture() const {
    Launcher recorder = launcher_;
    GPU(Graph_t) graph{};
    FVMG_CHECK(GPU(StreamBeginCapture)(recorder.stream, GPU(StreamCaptureModeThreadLocal)));
    for (const Command& command : waiting_) launch(command, recorder);
    FVMG_CHECK(GPU(StreamEndCapture)(recorder.stream, &graph));
    GPU(GraphExec_t) executable{};
    FVMG_CHECK(GPU(GraphInstantiateWithFlags)(&executable, graph, 0));
    Segment segment{waiting_, kernels_, {executable, {}}, recorder.launches - launcher_.launches};
    FVMG_CHECK(GPU(GraphDestroy)(graph));
    return segment;
  }

  Launcher& launcher_;
  Kernels kernels_ = Kernels::tuned;
  bool use_graphs_ = true;
  std::vector<Command> waiting_;
  std::size_t segment_length_ = shortest_segment;
  std::unordered_multimap<std::size_t, Segment> segments_;  // by a hash of the kinds of operation
};

}  // namespace fvmg::gpu
