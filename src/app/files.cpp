#include "app/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <system_error>

#include "fvmg/settings.hpp"

namespace fvmg {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_file(const fs::path& path, const char* mode) {
  return {std::fopen(path.c_str(), mode), std::fclose};
}

// A rename is atomic only within a file system, so the draft lies beside its target.
fs::path draft_of(const fs::path& target) { return fmt::format("{}.{}.part", target.string(), getpid()); }

}  // namespace

std::string read_text_file(const std::string& path, std::size_t max_bytes) {
  std::string bytes(max_bytes + 1, '\0');
  const File file = open_file(path, "rb");
  if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (!file || std::ferror(file.get())) throw InputError(fmt::format("{}: {}", path, std::strerror(errno)));
  if (bytes.size() > max_bytes) {
    throw InputError(fmt::format("{}: an input file has at most {} MB", path, max_bytes / 1'000'000));
  }
  if (bytes.find('\0') != std::string::npos) throw InputError(fmt::format("{}: not UTF-8 text", path));

  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string text;
  for (std::size_t at = bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0; at < bytes.size();
       ++at) {
    if (bytes.compare(at, 2, "\r\n") != 0) text += bytes[at] == '\r' ? '\n' : bytes[at];
  }
  return text;
}

std::string why_unwritable(const std::string& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) return error.message();
  if (fs::exists(target, error)) {
    if (!fs::is_regular_file(target, error)) return "not a regular file";
    if (access(target.c_str(), W_OK) != 0) return std::strerror(errno);
  }
  if (!open_file(draft_of(target), "wb")) return std::strerror(errno);
  fs::remove(draft_of(target), error);
  return "";
}

void replace_file(const std::string& path, std::string_view text) {
  const fs::path target = fs::weakly_canonical(path);  // keeps a symbolic link, and replaces what it names
  const fs::path draft = draft_of(target);
  const File file = open_file(draft, "wb");
  const bool replaced = file && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
                        std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0 &&
                        std::rename(draft.c_str(), target.c_str()) == 0;
  if (replaced) return;
  const int cause = errno;
  std::remove(draft.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + path);
}

}  // namespace fvmg
