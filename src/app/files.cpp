#include "app/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "fvmg/settings.hpp"

namespace fvmg {
namespace {

namespace fs = std::filesystem;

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

// The canonical path keeps a symbolic link, and replaces what it names.
Draft::Draft(const std::string& path)
    : target_(fs::weakly_canonical(path)), draft_(draft_of(target_)), file_(open_file(draft_, "wb")) {
  check(file_ != nullptr);
}

Draft::~Draft() { std::remove(draft_.c_str()); }

void Draft::append(std::string_view bytes) {
  if (error_ == 0) check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

void Draft::commit() {
  if (error_ == 0) {
    check(std::fflush(file_.get()) == 0 && fsync(fileno(file_.get())) == 0 &&
          std::rename(draft_.c_str(), target_.c_str()) == 0);
  }
  if (error_ != 0)
    throw std::system_error(error_, std::generic_category(), "cannot write " + target_.string());
}

void Draft::check(bool succeeded) {
  if (!succeeded) error_ = errno;
}

void replace_file(const std::string& path, std::string_view text) {
  Draft draft(path);
  draft.append(text);
  draft.commit();
}

}  // namespace fvmg
