#include <algorithm>

#include "gpu/queue.cuh"

namespace fvmg::gpu {
namespace {

std::size_t hash_of_kinds(const std::vector<Command>& commands) {
  std::size_t hash = 0;
  for (const Command& command : commands) {
    const auto* operation = std::get_if<Operation<double>>(&command);
    hash = hash * 131 + (operation != nullptr ? 3 + operation->index() : command.index());
  }
  return hash;
}

}  // namespace

void Queue::select(Kernels kernels) {
  if (kernels != kernels_) flush();
  kernels_ = kernels;
}

void Queue::push(const Command& command) {
  waiting_.push_back(command);
  if (waiting_.size() < segment_length_) return;
  flush();
  segment_length_ = std::min(2 * segment_length_, longest_segment);
}

void Queue::push_once(const Command& command) {
  flush();
  for (const auto& step : schedule({&command, 1}, Kernels::plain, launcher_).steps) step(launcher_, nullptr);
}

void Queue::flush() {
  if (waiting_.empty()) return;
  const Segment& segment = find_or_capture();
  waiting_.clear();
  FVMG_CHECK(GPU(GraphLaunch)(segment.graph.get(), launcher_.stream));
  launcher_.launches += segment.launches;
}

const Queue::Segment& Queue::find_or_capture() {
  const std::size_t hash = hash_of_kinds(waiting_);
  for (auto [known, end] = segments_.equal_range(hash); known != end; ++known) {
    if (known->second.kernels == kernels_ && known->second.commands == waiting_) return known->second;
  }
  if (segments_.size() == most_segments) {
    FVMG_CHECK(GPU(StreamSynchronize)(launcher_.stream));
    segments_.clear();
  }

  Segment segment{waiting_, kernels_, {}, {}};
  const Schedule plan = schedule(waiting_, kernels_, launcher_);
  if (!plan.instructions.empty()) {
    const std::size_t bytes = plan.instructions.size() * sizeof(Instruction);
    void* instructions = nullptr;
    FVMG_CHECK(GPU(Malloc)(&instructions, bytes));
    segment.instructions.reset(static_cast<Instruction*>(instructions));
    FVMG_CHECK(GPU(MemcpyAsync)(instructions, plan.instructions.data(), bytes, GPU(MemcpyDefault), launcher_.stream));
    FVMG_CHECK(GPU(StreamSynchronize)(launcher_.stream));
  }

  Launcher recorder = launcher_;
  GPU(Graph_t) graph{};
  FVMG_CHECK(GPU(StreamBeginCapture)(recorder.stream, GPU(StreamCaptureModeThreadLocal)));
  for (const auto& step : plan.steps) step(recorder, segment.instructions.get());
  FVMG_CHECK(GPU(StreamEndCapture)(recorder.stream, &graph));
  GPU(GraphExec_t) executable{};
  FVMG_CHECK(GPU(GraphInstantiateWithFlags)(&executable, graph, 0));
  segment.graph.reset(executable);
  FVMG_CHECK(GPU(GraphDestroy)(graph));
  segment.launches = recorder.launches - launcher_.launches;
  return segments_.emplace(hash, std::move(segment))->second;
}

}  // namespace fvmg::gpu
