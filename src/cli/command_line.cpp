// The only file that includes CLI11, which is slow to compile.

#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <map>

#include "core/error.h"
#include "weft/text.h"

namespace weft::cli {
namespace {

std::string help_for(const Command& command) {
  std::string text = fmt::format(
      "Usage: weft {} {} [FLAG]...\n{}.\n\n"
      "INPUT is a data file, an OpenFOAM case, a folder of DICOM or TIFF slices, a scene file\n"
      "(.json), or the built-in flow: demo, demo:N or demo:NXxNYxNZ.\n\nExamples:\n{}",
      command.name, command.needs_input ? "INPUT..." : "[INPUT]...", command.summary,
      command.examples);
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
  // Only the nearest one: the help has the list.
  fail_usage("{0} has no flag {1}{2}? See weft {0} --help.", command.name, name,
             advice.substr(0, advice.find_first_of(",?")));
}

CLI::Option* declare(CLI::App& app, const Flag& flag) {
  if (flag.value.empty()) return app.add_flag(std::string(flag.names));
  return app.add_option(std::string(flag.names))
      ->type_name(std::string(flag.value))
      ->expected(flag.value_is_optional() ? 0 : 1, 1)
      ->take_all();
}

[[noreturn]] void refuse_missing_value(const Flag& flag) {
  fail_usage("{} needs a value: {}", flag.name(), flag.value);
}

std::string checked_value(const CLI::App& app, const Flag& flag, const std::string& value) {
  if (flag.value.empty()) {
    if (value != "true") fail_usage("{} takes no value", flag.name());
    return "";
  }
  // A flag that lacks its value takes the next word, even another flag.
  const bool missing = value.empty() || (value.starts_with('-') && app.get_option_no_throw(value));
  if (missing && !flag.value_is_optional()) refuse_missing_value(flag);
  return value;
}

bool is_numeric(std::string_view word) {
  return word.find_first_of("0123456789") != word.npos &&
         word.find_first_not_of("0123456789+-.,:eE") == word.npos;
}

/// Respells what CLI11 would misread, and reverses the words as it wants them.
std::vector<std::string> prepared(std::span<const std::string> typed) {
  std::vector<std::string> words;
  for (std::string word : typed) {
    std::error_code ignored;
    const bool is_path = std::filesystem::exists(word, ignored);
    if (is_path && word.starts_with('[') && word.ends_with(']')) word.insert(0, "./");  // no list
    if (is_numeric(word) && word.starts_with("-.")) word.insert(1, "0");                // no flag
    const bool after_flag = words.size() > 1 && words[words.size() - 2].starts_with("--");
    if (after_flag && is_numeric(words.back()) && is_numeric(word) && !is_path)
      words.back() += (words.back().ends_with(',') ? "" : ",") + word;  // as in --range -1 1
    else
      words.push_back(word);
  }
  std::ranges::reverse(words);
  return words;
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
    app.parse(prepared(words));
  } catch (const CLI::CallForHelp&) {
    return {.help = help_for(command)};
  } catch (const CLI::ParseError& error) {
    const CLI::Option* last = words.empty() ? nullptr : app.get_option_no_throw(words.back());
    if (flags.contains(last) && flags[last]) refuse_missing_value(*flags[last]);
    fail_usage("{}\n  See weft {} --help.", error.what(), command.name);
  }
  for (const std::string& word : app.remaining())
    if (word != "--") refuse_unknown(command, word);

  CommandLine line;
  std::map<const CLI::Option*, std::size_t> taken;
  for (const CLI::Option* option : app.parse_order()) {
    const Flag* flag = flags.at(option);
    const std::string& value = option->results().at(taken[option]++);
    line.arguments.push_back({flag, flag ? checked_value(app, *flag, value) : value});
  }
  return line;
}

}  // namespace weft::cli
