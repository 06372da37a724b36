// Reading an input file, and replacing a result file safely.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace fvmg {

// The UTF-8 text of a file, with "\n" for every line ending and no byte-order mark. Throws InputError.
std::string read_text_file(const std::string& path, std::size_t max_bytes);

// Why replace_file() would fail for `path`; empty if it would not. Leaves nothing behind.
std::string why_unwritable(const std::string& path);

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// The next contents of a file, which stays as it is unless commit() succeeds.
class Draft {
 public:
  explicit Draft(const std::string& path);
  ~Draft();

  void append(std::string_view bytes);
  // Throws std::system_error for the first failure, of this step or an earlier one.
  void commit();

 private:
  void check(bool succeeded);

  std::filesystem::path target_, draft_;
  File file_;
  int error_ = 0;
};

// Whatever happens, `path` holds either its old contents or all of `text`. Throws std::system_error.
void replace_file(const std::string& path, std::string_view text);

}  // namespace fvmg
