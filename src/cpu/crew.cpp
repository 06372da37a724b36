#include "cpu/crew.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>
#include <atomic>

namespace fvmg::cpu {

// One thread opens no team, and may be in one of the caller's.
int thread_number([[maybe_unused]] int threads) {
#ifdef _OPENMP
  if (threads > 1) return omp_get_thread_num();
#endif
  return 0;
}

Crew::Crew(int threads, std::int64_t cells) : threads_(threads) {
  constexpr std::int64_t least_share = 1 << 18;
  if (threads > 1 && cells >= least_share * threads) left_.resize(threads);
}

bool Crew::should_pass_on(std::int64_t cells) {
  std::atomic_ref(left_[thread_number(threads_)].cells).store(cells, std::memory_order_relaxed);
  if (cells == 0 || std::atomic_ref(idle_) <= 0) return false;
  // Nearly the most will do, so that several idle threads need not queue for one giver.
  return std::ranges::all_of(left_,
                             [&](Left& other) { return 3 * std::atomic_ref(other.cells) <= 4 * cells; });
}

void Crew::work_together(const std::function<void()>& kept, const std::function<void()>& passed) {
#pragma omp taskgroup
  {
    pass_on(passed);
    kept();
  }
}

void Crew::pass_on(const std::function<void()>& work) {
  --std::atomic_ref(idle_);
#pragma omp task firstprivate(work)  // a copy, which outlives the caller's
  {
    work();
    rest();
  }
}

void Crew::rest() {
  if (helps()) ++std::atomic_ref(idle_);
}

}  // namespace fvmg::cpu
