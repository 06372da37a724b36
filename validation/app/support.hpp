// Runs the program inside the test, as a user would from a shell.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "app/options.hpp"
#include "app/program.hpp"

namespace fvmg {

using Json = nlohmann::json;
using testing::HasSubstr;
using testing::Not;

inline const std::filesystem::path source_folder = FVMG_SOURCE_DIR;

struct Outcome {
  int status;
  std::string out, err;
};

// `command` holds the arguments, between spaces.
std::vector<std::string> words(const std::string& command);
Outcome run_fvmg(const std::string& command);
// The result file of a run.
Json result_of(const std::string& command, int expected_status = exit_valid);
Options options_of(const std::string& command);
// Exit status 2, nothing printed, and one line of error that holds `text`.
void expect_refusal(const std::string& command, const std::string& text);

std::string contents(const std::filesystem::path& path);

// An empty folder, removed with the object.
class Scratch {
 public:
  Scratch();
  ~Scratch() { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ / name; }
  // Returns the file's path.
  std::string write(const std::string& name, const std::string& text) const;
  std::ptrdiff_t file_count() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace fvmg
