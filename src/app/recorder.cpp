#include "app/recorder.hpp"

#include <algorithm>
#include <utility>

#include "app/values.hpp"
#include "backend/work.hpp"

namespace fvmg {

class Recorder::Watched final : public Backend {
 public:
  Watched(std::shared_ptr<Backend> inner, Recorder& recorder)
      : inner_(std::move(inner)), recorder_(recorder) {}

  Identity identity() const override { return inner_->identity(); }
  bool is_gpu() const override { return inner_->is_gpu(); }
  Counters counters() const override { return inner_->counters(); }
  std::size_t free_bytes() const override { return inner_->free_bytes(); }
  Instruments* instruments() override { return inner_->instruments(); }
  Memory allocate(std::size_t bytes) override { return inner_->allocate(bytes); }
  Memory allocate_pinned(std::size_t bytes) override { return inner_->allocate_pinned(bytes); }
  bool on_device(const void* data) const override { return inner_->on_device(data); }
  void select(Kernels kernels) override { inner_->select(kernels); }
  void mark() override { inner_->mark(); }

  void at_level(Index3 n) override {
    recorder_.level_ = n;
    inner_->at_level(n);
  }
  void run(const Operation<double>& operation) override { run_watched(operation); }
  void run(const Operation<float>& operation) override { run_watched(operation); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    recorder_.begin({{}, host_device_copy, is_gpu(), 1, static_cast<double>(bytes)}, false);
    inner_->copy(to, from, bytes);
  }
  // These stretches run on through what the caller does next: the reduction over ranks, or the messages.
  double reduced(Slot slot) override {
    recorder_.begin({{}, "reduction", is_gpu(), 1}, true);
    return inner_->reduced(slot);
  }
  void wait() override {
    recorder_.begin({{}, "wait", is_gpu(), 0}, true);
    inner_->wait();
  }
  void wait_for_mark() override {
    recorder_.begin({{}, "wait", is_gpu(), 1}, true);
    inner_->wait_for_mark();
  }

 private:
  template <class Variant>
  void run_watched(const Variant& operation) {
    const auto begin = [this](const auto& op) {
      const Work work = work_of(op);
      const double cells = this->cells_in(parts_of(op));
      // A level with no walls is still asked to fill them.
      if (cells > 0)
        recorder_.begin({{}, work.name, is_gpu(), 1, cells * work.bytes, cells * work.flops}, false);
    };
    if (recorder_.mode_ != Mode::off) std::visit(begin, operation);
    inner_->run(operation);
  }

  // A table may be in a GPU's memory, so it is read only once.
  template <class Part>
  double cells_in(const Parts<Part>& parts) {
    if (parts.count <= 1) return static_cast<double>(parts.count * parts.first.cells.size());
    const auto [known, is_new] = recorder_.cells_.try_emplace(parts.table, 0);
    if (is_new) {
      std::vector<Part> table(parts.count);
      inner_->copy(table.data(), parts.table, table.size() * sizeof(Part));
      inner_->wait();
      for (const Part& part : table) known->second += static_cast<double>(part.cells.size());
    }
    return known->second;
  }

  std::shared_ptr<Backend> inner_;
  Recorder& recorder_;
};

Recorder::Recorder(Machine& machine)
    : instruments_(machine.main_backend().instruments()), timeline_(machine.device.get()) {
  machine.host = std::make_shared<Watched>(machine.host, *this);
  if (machine.device) machine.device = std::make_shared<Watched>(machine.device, *this);
}

void Recorder::begin(RankRow work, bool waiting) {
  if (mode_ == Mode::ranges) move_ranges(work.operation);
  if (mode_ != Mode::rows) return;
  auto row = std::ranges::find_if(rows_, [&](const RankRow& known) {
    return known.n == level_ && known.on_gpu == work.on_gpu && known.operation == work.operation;
  });
  if (row == rows_.end()) row = rows_.insert(row, {level_, work.operation, work.on_gpu});
  row->calls += work.calls;
  row->bytes += work.bytes;
  row->flops += work.flops;
  timeline_.begin(row - rows_.begin(), work.on_gpu && !waiting);
}

void Recorder::record(const std::function<void()>& solve) {
  mode_ = Mode::rows;
  solve();
  mode_ = Mode::off;
  const std::vector<double> seconds = timeline_.finish();
  for (std::size_t row = 0; row < seconds.size(); ++row) rows_[row].seconds += seconds[row];
}

std::vector<RankRow> Recorder::take_rows() { return std::exchange(rows_, {}); }

// A level's range lies inside those of the finer levels, which draws a cycle's shape.
void Recorder::move_ranges(std::string_view operation) {
  if (!level_ranges_.empty()) {
    if (level_ranges_.back() == level_ && operation == operation_range_) return;
    instruments_->pop_range();
  }
  for (; !level_ranges_.empty() && level_ranges_.back().product() < level_.product();
       level_ranges_.pop_back())
    instruments_->pop_range();
  if (level_ranges_.empty() || level_ranges_.back() != level_) {
    level_ranges_.push_back(level_);
    instruments_->push_range(to_text(level_));
  }
  operation_range_ = operation;
  instruments_->push_range(fmt::format("{} {}", operation, to_text(level_)));
}

void Recorder::show_ranges(const std::function<void()>& solve) {
  mode_ = Mode::ranges;
  solve();
  mode_ = Mode::off;
  if (!level_ranges_.empty()) instruments_->pop_range();  // the last operation's
  for (; !level_ranges_.empty(); level_ranges_.pop_back()) instruments_->pop_range();
}

}  // namespace fvmg
