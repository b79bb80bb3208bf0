#include "cli/completion.h"

#include <algorithm>

#include "cli/commands.h"
#include "weft/scene_keys.h"

namespace weft::cli {
namespace {

std::vector<std::string> values_for(std::string_view flag) {
  const auto list = [](const auto& names) {
    return std::vector<std::string>(names.begin(), names.end());
  };
  if (flag == "--colormap") return colormap_names();
  if (flag == "--compositor") return compositor_names();
  if (flag == "--decomposition") return decomposition_names();
  if (flag == "--gpus") return {"all"};
  if (flag == "--device") return {"auto", "cpu", "cuda"};
  if (flag == "--direction") return list(direction_names);
  if (flag == "--field-placement") return list(field_placement_names);
  if (flag == "--time") return list(time_names);
  return {};
}

}  // namespace

std::string completions(std::span<const std::string> words) {
  if (words.empty()) return "";
  // Bash makes three words of --flag=value.
  const std::string typed = words.back() == "=" ? "" : words.back();
  std::span before = words.first(words.size() - 1);
  if (!before.empty() && before.back() == "=") before = before.first(before.size() - 1);

  std::string lines;
  const auto offer = [&](std::string_view word, std::string_view help) {
    if (word.starts_with(typed)) lines.append(word).append("\t").append(help).append("\n");
  };
  const std::vector<Command> all = commands();
  if (before.empty() || (before.size() == 1 && before[0] == "help")) {
    for (const Command& command : all) offer(command.name, command.summary);
    if (typed.starts_with('-')) offer("--help", "List the commands");
    if (typed.starts_with('-')) offer("--version", "Print the version");
    return lines;
  }
  const auto command = std::ranges::find(all, std::string_view(before[0]), &Command::name);
  if (command == all.end()) return "";
  if (typed.starts_with('-')) offer("--help", "List the flags");
  for (const Section& section : command->sections)
    for (const Flag& flag : section.flags) {
      if (typed.starts_with('-') && !section.title.empty()) offer(flag.name(), flag.help);
      if (flag.name() == before.back())
        for (const std::string& value : values_for(flag.name())) offer(value, "");
    }
  return lines;
}

}  // namespace weft::cli
