// How threads work together. They differ in speed when some share a core, or the cores are not alike, and
// equal shares would then leave all waiting for the slowest. So on a large level they help each other out.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cpu/simd.hpp"

namespace fvmg::cpu {

// Calls work(phase, share) for each of `threads` shares, with a barrier between one phase and the next. A
// share always falls to the same thread, whose caches may still hold its data.
template <class Work>
void in_phases(int threads, int phases, Work work) {
  if (threads == 1 || phases == 0) {  // even a team of one costs as much as a small level
    for (int phase = 0; phase < phases; ++phase) work(phase, 0);
    return;
  }
#pragma omp parallel num_threads(threads)
  for (int phase = 0; phase < phases; ++phase) {
    if (phase > 0) {
#pragma omp barrier
    }
#pragma omp for schedule(static, 1) nowait
    for (int share = 0; share < threads; ++share) work(phase, share);
  }
}

template <class Work>
void in_parallel(int threads, Work work) {
  in_phases(threads, 1, [&](int /*phase*/, int share) { work(share); });
}

// Of the calling thread, within a phase on that many.
int thread_number(int threads);

// The threads of one phase. The one with the most work left sees that another is idle, and passes some on as
// an OpenMP task. Threads take tasks while they wait at a barrier.
class Crew {
 public:
  Crew(int threads, std::int64_t cells);

  // Not if they have so few cells that these are best left in the caches that hold them.
  bool helps() const { return !left_.empty(); }

  // Of `items` that are dealt out in turn, calls work(item) for those of one share. Each has about `cells`.
  template <class Work>
  void take_share(int share, int items, std::int64_t cells, const Work& work) {
    work_through(0, (items - share + threads_ - 1) / threads_, cells,
                 [=, this](int turn) { work(share + turn * threads_); });
    rest();
  }

  // Calls work(item) for a range of items. Another thread may do the later ones, with a copy of `work`, and
  // has until the end of the phase.
  template <class Work>
  void work_through(int first, int end, std::int64_t cells, const Work& work) {
    for (; first < end; ++first) {
      if (helps() && should_pass_on(end - first > 1 ? (end - first) * cells : 0)) {
        const int middle = (first + end) / 2;
        pass_on([=, this] { work_through(middle, end, cells, work); });
        end = middle;
      }
      work(first);
    }
  }

  // The calling thread has run out of work.
  void rest();
  // Whether the calling thread, which has this many cells that it could share, is the one to do so.
  bool should_pass_on(std::int64_t cells);
  // Does `kept` on this thread and `passed` on an idle one. Returns when both are done, whoever helped.
  void work_together(const std::function<void()>& kept, const std::function<void()>& passed);

 private:
  struct alignas(cache_line) Left {
    std::int64_t cells = 0;
  };

  void pass_on(const std::function<void()>& work);

  int threads_;
  std::vector<Left> left_;  // by thread
  alignas(cache_line) int idle_ = 0;
};

}  // namespace fvmg::cpu
