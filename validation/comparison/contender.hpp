// A solver at one setting, set up and ready to be timed. Every call is collective.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "system.hpp"

namespace fvmg::comparison {

class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  // Untimed. The next solves take exactly this many iterations.
  virtual void plan(int iterations) = 0;
  // Timed. From zero.
  virtual void solve() = 0;
  // Untimed. Over the whole grid.
  virtual Values solution() const = 0;
};

struct Entry {
  std::string setting;
  std::function<std::unique_ptr<Contender>(const System&)> set_up;
};

// Each library's fastest few settings, or with `search` the many that those were chosen from.
std::vector<Entry> fvmg_entries(bool search);
std::vector<Entry> hypre_entries(bool search);
std::vector<Entry> petsc_entries(bool search);

}  // namespace fvmg::comparison
