#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <mutex>

#include "cli/command_line.h"
#include "cli/completion.h"
#include "cli/gpus.h"
#include "core/error.h"
#include "weft/process.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

enum ExitStatus { done = 0, could_not_be_done = 1, wrong_usage = 2 };

std::string overview() {
  std::string text =
      "Usage: weft COMMAND INPUT... [FLAG]...\n"
      "Render grids, volumes and meshes, in one process or on the ranks that mpirun starts.\n\n"
      "Commands:\n";
  for (const Command& command : commands())
    text += fmt::format("  {:<9}{}\n", command.name, command.summary);
  return text +
         "\nExamples:\n"
         "  weft render demo -o demo.png\n"
         "  weft info head.nrrd\n"
         "  mpirun -n 8 weft render head.nrrd --iso 1150 -o skull.png\n\n"
         "weft COMMAND --help lists a command's flags, and weft --version prints the version.\n"
         "Exit status: 0 done, 1 could not be done, 2 wrong usage.\n";
}

Command command_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.emplace_back(command.name);
  }
  if (name.starts_with('-')) fail_usage("the command comes before {}\n  See weft --help.", name);
  fail_usage("this version has no command '{}'{}", name, suggest(name, names));
}

void run(Communicator& ranks, std::vector<std::string> words, Console& console) {
  if (words.empty()) fail_usage("no command was given\n\n{}", overview());
  if (words[0] == "--version" || words[0] == "-V") return console.print("weft " WEFT_VERSION "\n");
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    if (words.size() == 1) return console.print(overview());
    words = {words[1], "--help"};
  }
  const Command command = command_named(words[0]);
  CommandLine line = parse_command_line(command, std::span(words).subspan(1));
  if (!line.help.empty()) return console.print(line.help);
  run_on_gpus(command, ranks, request_from(std::move(line.arguments), command.needs_input),
              console);
}

/// The standard library and TBB do not say what a thread lacked, nor what helps.
std::string explained(const std::string& error) {
  if (error != std::strerror(EAGAIN) && !error.starts_with("pthread_create")) return error;
  return "cannot start a thread\n  Give fewer --threads, or raise ulimit -u or ulimit -v.";
}

/// TBB's threads start each other, where nothing can catch a failure.
[[noreturn]] void report_uncaught() {
  static std::mutex first;
  first.lock();
  try {
    if (const auto failure = std::current_exception()) std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft: %s\n", explained(error.what()).c_str());
    std::_Exit(could_not_be_done);
  }
  std::abort();
}

ExitStatus run_process(int argc, char** argv) {
  claim_process();
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  // Before MPI, which a shell inside a job could not start.
  if (argc > 1 && argv[1] == std::string_view("--complete")) {
    std::fputs(completions(std::vector<std::string>(argv + 2, argv + argc)).c_str(), stdout);
    return done;
  }
  // The ranks stay joined until the message is out: mpirun ends them all once one has left.
  const auto ranks = join_launched_ranks(argc > 1 && argv[1] == std::string_view("serve"));
  Console console(ranks->is_root());
  try {
    ranks->together([&] { run(*ranks, {argv + 1, argv + argc}, console); });
    return done;
  } catch (const UsageError& error) {
    console.say(error.what());
    return wrong_usage;
  } catch (const std::exception& error) {
    console.say(explained(error.what()));
    return could_not_be_done;
  }
}

}  // namespace
}  // namespace weft::cli

int main(int argc, char** argv) {
  std::set_terminate(weft::cli::report_uncaught);
  try {
    return weft::cli::run_process(argc, argv);
  } catch (const std::exception&) {
    weft::cli::report_uncaught();
  }
}
