#include "support.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

namespace fvmg {

std::vector<std::string> words(const std::string& command) {
  std::istringstream stream(command);
  return {std::istream_iterator<std::string>(stream), {}};
}

Outcome run_fvmg(const std::string& command) {
  std::ostringstream out, err;
  const int status = run_program(words(command), Communicator(), out, err);
  return {status, out.str(), err.str()};
}

Json result_of(const std::string& command, int expected_status) {
  const Scratch scratch;
  const Outcome outcome = run_fvmg(command + " --json " + scratch.path("result.json"));
  EXPECT_EQ(outcome.status, expected_status) << command << "\n" << outcome.err;
  EXPECT_EQ(scratch.file_count(), 1);
  return Json::parse(contents(scratch.path("result.json")));
}

Options options_of(const std::string& command) { return read_options(words(command)); }

void expect_refusal(const std::string& command, const std::string& text) {
  SCOPED_TRACE("fvmg " + command);
  const Outcome outcome = run_fvmg(command);
  EXPECT_EQ(outcome.status, exit_bad_input);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr(text));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

std::string contents(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

Scratch::Scratch()
    : folder_(std::filesystem::temp_directory_path() / ("fvmg-test-" + std::to_string(getpid()))) {
  std::filesystem::create_directory(folder_);
}

std::string Scratch::write(const std::string& name, const std::string& text) const {
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

}  // namespace fvmg
