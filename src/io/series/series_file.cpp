#include <map>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "io/input_file.h"
#include "io/series/timeline.h"
#include "io/volume/file_names.h"

namespace weft {
namespace {

/// Scripts that print one line a file tend to leave them, and ParaView accepts them.
std::string without_trailing_commas(std::string text) {
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (text[i] == ',' && !quoted) {
      const std::size_t next = text.find_first_not_of(" \t\r\n", i + 1);
      if (next != std::string::npos && (text[next] == ']' || text[next] == '}')) text[i] = ' ';
    }
  }
  return text;
}

}  // namespace

Timeline read_series_file(const std::string& path) {
  InputFile file(path);
  std::map<double, std::string> names;
  try {
    const auto json = nlohmann::json::parse(without_trailing_commas(file.head(file.size())));
    for (double number = 0; const nlohmann::json& entry : json.at("files"))
      names[entry.value("time", number++)] = entry.at("name").get<std::string>();
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    fail("{} is cut short or damaged: {}", path, cause.substr(cause.find("] ") + 2));
  }
  if (names.empty()) fail("{} lists no files", path);
  Timeline timeline;
  for (const auto& [time, name] : names) {
    timeline.times.push_back(time);
    timeline.steps.push_back({{file_beside(path, name)}});
  }
  return timeline;
}

}  // namespace weft
