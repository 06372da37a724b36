#include "cpu/peaks.hpp"

#include <experimental/simd>

#include "fvmg/portability.hpp"

namespace fvmg::cpu {

void add_arrays(double* y, const double* x, std::int64_t count, [[maybe_unused]] int threads) {
#pragma omp parallel for simd schedule(static) num_threads(threads)
  for (std::int64_t at = 0; at < count; ++at) y[at] += x[at];
}

double multiply_add(int threads) {
  using Vector = std::experimental::native_simd<double>;
  // Enough chains to hide an instruction's latency, and few enough for any processor's registers.
  constexpr int chains = 12, links = 1 << 20;
  double sum = 0;
#pragma omp parallel for reduction(+ : sum) num_threads(threads)
  for (int thread = 0; thread < threads; ++thread) {
    const Vector factor = 1.0 / (thread + 2);
    Vector values[chains];
    for (int chain = 0; chain < chains; ++chain) values[chain] = chain;
    for (int link = 0; link < links; ++link) {
      FVMG_UNROLL
      for (int chain = 0; chain < chains; ++chain) values[chain] = values[chain] * factor + factor;
    }
    for (const Vector value : values) sum += reduce(value);
  }
  // The sum is positive, but the compiler cannot know that, and so keeps the work.
  return sum > 0 ? 2.0 * chains * links * Vector::size() * threads : 0;
}

}  // namespace fvmg::cpu
