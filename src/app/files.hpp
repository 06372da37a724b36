// Reading an input file, and replacing a result file safely.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace fvmg {

// The UTF-8 text of a file, with "\n" for every line ending and no byte-order mark. Throws InputError.
std::string read_text_file(const std::string& path, std::size_t max_bytes);

// Why replace_file() would fail for `path`; empty if it would not. Leaves nothing behind.
std::string why_unwritable(const std::string& path);

// Whatever happens, `path` holds either its old contents or all of `text`. Throws std::system_error.
void replace_file(const std::string& path, std::string_view text);

}  // namespace fvmg
