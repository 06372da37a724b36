// What this process may use of its node.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace fvmg {

std::string processor_name();
// The physical cores that this process may run on.
std::vector<int> usable_cores();
// The NUMA domains that `cores` belong to, in rising order; none if the kernel has no NUMA support.
std::vector<int> numa_domains_of(const std::vector<int>& cores);
// Whether those of this process are in more than one.
bool spans_numa_domains();
// The second-level cache of one core. A smaller one than 1 MiB counts as that, as it leans on the next level.
int core_cache_bytes();
// What can still be allocated without swapping or passing a container's limit.
std::size_t free_host_bytes();

void copy_in_parallel(std::byte* to, const std::byte* from, std::size_t bytes, int threads);

}  // namespace fvmg
