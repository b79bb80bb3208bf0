#include "program.h"

#include <sys/wait.h>

#include <cstdlib>
#include <map>

namespace weft::test {
namespace {

// The variables let Open MPI start as root and with more ranks than cores.
constexpr std::string_view prelude = R"(
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
program=')" WEFT_PROGRAM R"('
weft() { timeout 120 "$program" "$@"; }
# MPI_Init leaks, in modules that are gone before a suppression could name them.
launch() { ASAN_OPTIONS=detect_leaks=0 timeout 120 ')" WEFT_LAUNCHER R"(' "$@"; }
on() { ranks=$1; shift 2; launch -n "$ranks" "$program" "$@"; }
)";

std::map<std::string, std::string> files_in(const Scratch& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path()))
    if (entry.is_regular_file()) files[entry.path()] = read_file(entry.path());
  return files;
}

}  // namespace

Program::Program() {
  std::string voxels;
  for (int i = 0; i < 24; ++i) voxels += static_cast<char>(i % 4 * 10);
  folder.write("ramp.raw", voxels);
  folder.write("square.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n");
}

Outcome Program::shell(const std::string& command) const {
  const std::string script = std::string(prelude) + "cd '" + folder.path() + "' && { " + command +
                             "\n} </dev/null >'" + streams_.path("out") + "' 2>'" +
                             streams_.path("err") + "'";
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(streams_.path("out")),
          read_file(streams_.path("err"))};
}

std::string Program::ok(const std::string& command) const {
  const Outcome outcome = shell(command);
  EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
  return outcome.out;
}

testing::AssertionResult Program::refuses(const std::string& command, int status,
                                          std::string_view cause) const {
  const auto before = files_in(folder);
  const Outcome outcome = shell(command);
  if (files_in(folder) != before) return testing::AssertionFailure() << command << " changed files";
  // On a slow machine there may be progress, whose lines end in the seconds taken.
  const int messages = count_of(outcome.err, "weft: ") - count_of(outcome.err, " s)\n");
  if (outcome.status != status || !outcome.out.empty() || messages != 1)
    return testing::AssertionFailure() << command << " gave status " << outcome.status << " and\n"
                                       << outcome.out << outcome.err;
  return mentions(outcome.err, cause);
}

int count_of(std::string_view text, std::string_view part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace weft::test
