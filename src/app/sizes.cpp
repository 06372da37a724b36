#include "app/sizes.hpp"

#include <algorithm>
#include <bit>

#include "app/values.hpp"
#include "solver/plan.hpp"

namespace fvmg {

int odd_part(int n) { return n >> std::countr_zero(static_cast<unsigned>(n)); }

bool is_official_size(int n) { return n > 0 && n % 16 == 0 && odd_part(n) <= max_official_odd_part; }

std::vector<int> official_sizes_in(SizeRange range) {
  std::vector<int> widths;
  for (int n = range.least; n <= range.most; ++n) {
    if (is_official_size(n)) widths.push_back(n);
  }
  return widths;
}

SizeRange read_size_range(const std::string& text) {
  const auto ends = split(text, ':');
  if (ends.size() != 2) throw InputError(fmt::format("'{}' is not a range of widths, like 32:512", text));
  const int least = read_number(ends[0], 2, max_width);
  const SizeRange range{least, read_number(ends[1], least, max_width)};
  if (official_sizes_in(range).empty()) {
    throw InputError(fmt::format("'{}' holds no official size; the next is {}", text,
                                 official_sizes_in({range.most, max_width}).front()));
  }
  return range;
}

int hpgmg_size(int log2_box, std::int64_t boxes) {
  int boxes_across = 1;
  for (int m = 1; uniform(m).product() <= boxes; ++m) {
    if (odd_part(m) <= max_official_odd_part) boxes_across = m;
  }
  return boxes_across << log2_box;
}

Index3 choose_size(const Options& options, int ranks, bool gpu, const std::function<bool(Index3)>& fits) {
  if (options.given("n")) return options.settings.domain.n;
  if (options.log2_box) {
    return uniform(hpgmg_size(*options.log2_box, std::int64_t{*options.boxes_per_rank} * ranks));
  }
  // A GPU rank brings a whole card, and gets 512^3. CPU ranks divide a node's cores between them, so they
  // share 256^3 until each would have less than 128^3.
  int n = gpu ? hpgmg_size(8, std::int64_t{8} * ranks) : hpgmg_size(7, std::max(8, ranks));
  while (n > 16 && !(is_official_size(n) && fits(uniform(n)))) n -= 16;
  return uniform(n);
}

}  // namespace fvmg
