#include "plan/simulation.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "core/error.h"
#include "io/plugin.h"

namespace weft::plan {

composite::Cost simulate(const Trial& trial) {
  std::string program = plugin_folder() / "simulate";
  if (!std::filesystem::exists(program)) fail("this weft was built without SimGrid");

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail("cannot start SimGrid: {}", std::strerror(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const std::array<char*, 2> arguments{program.data(), nullptr};
  pid_t child = 0;
  const int refusal =
      posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  composite::Cost cost;
  const bool answered = send(ends[0], &trial, sizeof trial, MSG_NOSIGNAL) == sizeof trial &&
                        TEMP_FAILURE_RETRY(read(ends[0], &cost, sizeof cost)) == sizeof cost;
  close(ends[0]);
  if (refusal != 0) fail("cannot start {}: {}", program, std::strerror(refusal));
  int status = 0;
  waitpid(child, &status, 0);
  if (answered) return cost;
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    fail("SimGrid took more than {} seconds", trial.time_limit);
  fail("{} ended without an answer", program);
}

}  // namespace weft::plan
