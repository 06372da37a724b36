// The result file. docs/results.md describes its keys.
#pragma once

#include <string>

#include "app/record.hpp"

namespace fvmg {

std::string result_json(const Record& record);

}  // namespace fvmg
