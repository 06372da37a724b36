// Which grid to solve when the user does not give --n.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "app/options.hpp"

namespace fvmg {

// HPGMG-FV coarsens to a cube of at most this width, so its sizes have no larger odd factor.
constexpr int max_official_odd_part = 11;

int odd_part(int n);
// C 2^k, with odd C <= 11 and k >= 4
bool is_official_size(int n);

// The official widths in `range`, smallest first.
std::vector<int> official_sizes_in(SizeRange range);
// "32:512", with at least one official size in it. Throws InputError.
SizeRange read_size_range(const std::string& text);

// The width that hpgmg-fv picks: the largest cube of at most `boxes` boxes that coarsens far enough.
int hpgmg_size(int log2_box, std::int64_t boxes);

// The grid that `options` asks for. By default: the largest official size that `fits`, up to one that
// keeps the back end busy.
Index3 choose_size(const Options& options, int ranks, bool gpu, const std::function<bool(Index3)>& fits);

}  // namespace fvmg
