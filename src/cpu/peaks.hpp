// The loops by which --profile finds the CPU's peak rates.
#pragma once

#include <cstdint>

namespace fvmg::cpu {

// y += x
void add_arrays(double* y, const double* x, std::int64_t count, int threads);
// Does nothing but arithmetic in double precision on each thread, and returns the count of flops.
double multiply_add(int threads);

}  // namespace fvmg::cpu
