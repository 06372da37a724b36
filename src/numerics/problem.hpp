// The built-in problems.
#pragma once

namespace fvmg {

enum class Problem {
  hpgmg,     // the benchmark's beta and f
  exact,     // a smooth beta, and the f of a known solution that fits the boundaries
  constant,  // beta = 1, with the benchmark's f
  jump,      // beta = 1000 in a centred sphere of radius 0.3 and 1 outside, with the benchmark's f
};

}  // namespace fvmg
