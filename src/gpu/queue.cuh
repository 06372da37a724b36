// Commands wait here until the host needs a result, or enough have gathered. Each such segment is captured
// as a graph the first time, and replayed whenever the same commands come again. So the solver runs the
// same code in every solve, and knows nothing of graphs.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "gpu/schedule.cuh"

namespace fvmg::gpu {

class Queue {
 public:
  explicit Queue(Launcher& launcher) : launcher_(launcher) {}

  void select(Kernels kernels);
  void push(const Command& command);
  // For a command that will not come again, and is not worth a graph.
  void push_once(const Command& command);
  // Starts everything that is waiting.
  void flush();
  // The host is about to wait, so the GPU will next be idle until it gets a segment: let that be short.
  void restart() { segment_length_ = shortest_segment; }

 private:
  static constexpr std::size_t shortest_segment = 32, longest_segment = 512, most_segments = 4096;

  // A failure here cannot be thrown, and resurfaces in the next checked call.
  struct Release {
    void operator()(GPU(GraphExec_t) graph) const { (void)GPU(GraphExecDestroy)(graph); }
    void operator()(Instruction* instructions) const { (void)GPU(Free)(instructions); }
  };
  struct Segment {
    std::vector<Command> commands;
    Kernels kernels;
    std::unique_ptr<Instruction, Release> instructions;
    std::unique_ptr<std::remove_pointer_t<GPU(GraphExec_t)>, Release> graph;
    std::int64_t launches = 0;
  };

  const Segment& find_or_capture();

  Launcher& launcher_;
  Kernels kernels_ = Kernels::tuned;
  std::vector<Command> waiting_;
  std::size_t segment_length_ = shortest_segment;
  std::unordered_multimap<std::size_t, Segment> segments_;  // by a hash of the kinds of command
};

}  // namespace fvmg::gpu
