#include "cli/serve.h"

#include <pwd.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <thread>

#include "cli/interruption.h"
#include "core/error.h"

namespace weft::cli {
namespace {

/// A batch job's node is reached through the machine that submitted the job.
std::string ssh_command(const ServerAddress& address) {
  const passwd* account = getpwuid(getuid());
  const std::string user = account ? fmt::format("{}@", account->pw_name) : "";
  std::string jump;
  for (const char* variable : {"SLURM_SUBMIT_HOST", "PBS_O_HOST", "LSB_SUB_HOST"})
    if (const char* host = std::getenv(variable); host && host != address.machine)
      jump = fmt::format("-J {}{} ", user, host);
  return fmt::format("ssh -N {0}-L {1}:{2}:{1} {3}{4}", jump, address.port, address.host, user,
                     address.machine);
}

void announce(const ServerAddress& address, const Request& request, Console& console) {
  std::string text = address.url + "\n";
  if (address.loopback)
    text += fmt::format("From another machine, first run: {}\n", ssh_command(address));
  for (const auto& [name, url] : address.screens) text += fmt::format("Screen {}: {}\n", name, url);
  console.print(text);
  if (!address.loopback && request.server.certificate.empty())
    console.say("without --tls-cert, anyone on the network can read the token and the pictures");
  if (!request.quiet)
    console.say(
        fmt::format("to let others watch but not edit, give them {}\n  Ctrl-C stops the server.",
                    address.view_only_url));
}

/// Some work cannot be cancelled, such as the reading of one mesh. The server has nothing to save.
void exit_soon() {
  std::thread([] {
    std::this_thread::sleep_for(std::chrono::seconds(2));
    std::_Exit(EXIT_SUCCESS);
  }).detach();
}

}  // namespace

void serve(Communicator& ranks, const Request& request, Console& console) {
  if (!request.server.key.empty() && request.server.certificate.empty())
    fail_usage("--tls-key needs --tls-cert");
  if (!request.trace.empty())
    fail_usage("--trace is not for serve\n  The viewer's statistics show each rank's load.");
  if (!request.display && request.stereo != Stereo::none)
    fail_usage("--stereo needs --display here\n  A viewer turns on its own, in the Scene tab.");
  ServerOptions server_options = request.server;
  server_options.display = request.display;
  Options options = request.options;
  // Notes on the scene are for its viewers, but which GPUs it runs on is for whoever started it.
  options.on_note = [&](std::string_view note) {
    if (!request.quiet && note.find("GPU") != std::string_view::npos) console.say(note);
  };
  Server server(ranks, request.scene, server_options, options);
  const Interruption interruption([&] {
    server.stop();
    exit_soon();
  });
  server.run([&](const ServerAddress& address) { announce(address, request, console); });
}

}  // namespace weft::cli
