// The only file that includes CLI11, which is slow to compile.

#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/names.h"

namespace weft::cli {
namespace {

std::string help_for(const Command& command) {
  std::string text = fmt::format(
      "Usage: weft {} INPUT... [FLAG]...\n{}.\n\n"
      "INPUT is a data file, a folder of DICOM or TIFF slices, a scene file (.json), or the\n"
      "built-in flow: demo, demo:N or demo:NXxNYxNZ.\n\nExamples:\n{}",
      command.name, command.summary, command.examples);
  for (const Section& section : command.sections) {
    if (section.title.empty()) continue;
    text += fmt::format("\n{}:\n", section.title);
    for (const Flag& flag : section.flags) {
      const std::string names = CLI::detail::find_and_replace(std::string(flag.names), ",", ", ");
      text += fmt::format("  {:<29} {}\n", fmt::format("{} {}", names, flag.value), flag.help);
    }
  }
  return text;
}

[[noreturn]] void refuse_unknown(const Command& command, const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  std::vector<std::string> known;
  for (const Section& section : command.sections)
    for (const Flag& flag : section.flags) known.emplace_back(flag.name());
  const std::string advice = suggest(name, known);
  fail_usage("{0} has no flag {1}{2} See weft {0} --help.", command.name, name,
             advice.substr(0, advice.find('?') + 1));
}

CLI::Option* declare(CLI::App& app, const Flag& flag) {
  if (flag.value.empty()) return app.add_flag(std::string(flag.names))->disable_flag_override();
  return app.add_option(std::string(flag.names))
      ->type_name(std::string(flag.value))
      ->expected(flag.value_is_optional() ? 0 : 1, 1)
      ->take_all();
}

/// A flag that lacks its value takes the next word, even another flag.
void check_value(const CLI::App& app, const Argument& argument) {
  const Flag& flag = *argument.flag;
  if (flag.value.empty() || flag.value_is_optional()) return;
  if (argument.value.empty() ||
      (argument.value.starts_with('-') && app.get_option_no_throw(argument.value)))
    fail_usage("{} needs a value: {}", flag.name(), flag.value);
}

}  // namespace

CommandLine parse_command_line(const Command& command, std::span<const std::string> words) {
  CLI::App app;
  app.allow_extras();
  std::map<const CLI::Option*, const Flag*> flags;
  flags[app.add_option("input")->expected(0, -1)->allow_extra_args()] = nullptr;
  for (const Section& section : command.sections)
    for (const Flag& flag : section.flags) flags[declare(app, flag)] = &flag;

  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.help = help_for(command)};
  } catch (const CLI::ParseError& error) {
    fail_usage("{}\n  See weft {} --help.", error.what(), command.name);
  }
  for (const std::string& word : app.remaining())
    if (word != "--") refuse_unknown(command, word);

  CommandLine line;
  std::map<const CLI::Option*, std::size_t> taken;
  for (const CLI::Option* option : app.parse_order()) {
    const Flag* flag = flags.at(option);
    const bool is_switch = flag && flag->value.empty();
    line.arguments.push_back({flag, is_switch ? "" : option->results().at(taken[option]++)});
    if (flag) check_value(app, line.arguments.back());
  }
  return line;
}

}  // namespace weft::cli
