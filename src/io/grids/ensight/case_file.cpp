#include "io/grids/ensight/case_file.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "core/error.h"
#include "core/names.h"
#include "io/grids/variables.h"
#include "io/mesh/text_cursor.h"
#include "io/volume/file_names.h"

namespace weft::grids {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Quotes keep blanks within a word.
void add_words(std::string_view text, Words& words) {
  while (!(text = trimmed(text)).empty()) {
    const bool quoted = text[0] == '"';
    const std::size_t end = std::min(text.find_first_of(quoted ? "\"" : " \t", 1), text.size());
    words.emplace_back(text.substr(quoted, end - quoted));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

/// A line "key: words", with the words of the lines that continue it.
struct Entry {
  std::string place, key;
  Words words;

  [[noreturn]] void reject(const std::string& cause) const { fail("{}: {}", place, cause); }

  [[nodiscard]] const std::string& word(std::size_t index) const {
    if (index >= words.size()) reject(fmt::format("{} lacks a value", excerpt(key)));
    return words[index];
  }
  template <class T>
  [[nodiscard]] T number(std::size_t index = 0) const {
    const auto value = number_in<T>(word(index));
    if (!value || !std::isfinite(*value))
      reject(fmt::format("{} is not a possible number here", excerpt(words[index])));
    return *value;
  }
};

std::vector<Entry> read_entries(const std::string& path) {
  InputFile file(path);
  std::vector<Entry> entries;
  bool continues = false;
  TextCursor text(file);
  for (std::size_t number = 1; !text.rest().empty(); ++number) {
    std::string_view line = text.line();
    line = trimmed(line.substr(0, line.find('#')));
    if (line.empty()) continue;
    if (const std::size_t colon = line.find(':'); colon != line.npos) {
      Entry& entry = entries.emplace_back(Entry{fmt::format("{}, line {}", path, number)});
      for (const std::string_view word : words_of(line.substr(0, colon)))
        entry.key += (entry.key.empty() ? "" : " ") + lower_case(word);
      add_words(line.substr(colon + 1), entry.words);
      continues = entry.key == "time values" || entry.key == "filename numbers";
    } else if (line.find_first_of("+-.0123456789") != 0) {
      if (text.rest().empty() && !is_line_end(file.map().back()) && line == lower_case(line))
        fail("{}, line {}: the file is cut short after {}", path, number, excerpt(line));
      continues = false;  // a section's title
    } else if (continues) {
      add_words(line, entries.back().words);
    }
  }
  return entries;
}

/// Writes `number` in the place of each run of stars.
std::string with_number(std::string name, std::int64_t number) {
  for (std::size_t at = name.find('*'); at != name.npos; at = name.find('*')) {
    const std::size_t width = std::min(name.find_first_not_of('*', at), name.size()) - at;
    name.replace(at, width, fmt::format("{:0{}}", number, width));
  }
  return name;
}

class CaseParser {
 public:
  CaseParser(const std::string& path, const std::vector<Entry>& entries)
      : path_(path), case_{path} {
    for (const Entry& entry : entries) add_to_sets(entry);
    for (const Entry& entry : entries)
      if (entry.key == "type")
        case_.gold = entry.words.size() > 1 && lower_case(entry.words[1]) == "gold";
      else if (entry.key == "model")
        add_model(entry);
      else
        add_variable(entry);
    if (case_.geometry.steps.empty())
      fail("{} is cut short or not an EnSight case file: it has no 'model:' line", path);
  }

  [[nodiscard]] EnsightCase result() && { return std::move(case_); }

 private:
  struct TimeSet {
    const Entry* title = nullptr;
    std::size_t steps = 0;
    std::int64_t start = 0, increment = 1;
    std::vector<int> numbers;
    std::vector<double> times;
  };
  struct FileOfSteps {
    int number = 0;
    std::size_t steps = 0;
  };

  template <class T>
  std::vector<T> list_in(Entry entry) const {
    if (entry.key.ends_with(" file")) {
      InputFile file(file_beside(path_, entry.word(0)));
      const auto words = words_of(file.map(), " \t\r\n,");
      entry = {file.path(), entry.key, {words.begin(), words.end()}};
    }
    std::vector<T> values(entry.words.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = entry.number<T>(i);
    return values;
  }

  void add_to_sets(const Entry& entry) {
    const std::string& key = entry.key;
    if (key == "time set") {
      files_ = nullptr;
      times_ = &(time_sets_[entry.number<int>()] = {&entry});
    } else if (key == "file set") {
      files_ = &file_sets_[entry.number<int>()];
    } else if (files_) {
      if (key == "filename index") files_->push_back({entry.number<int>()});
      if (key != "number of steps") return;
      if (files_->empty()) files_->emplace_back();
      files_->back().steps = entry.number<unsigned>();
    } else if (key == "number of steps") {
      if (!times_) times_ = &(time_sets_[1] = {&entry});
      times_->steps = entry.number<unsigned>();
    } else if (times_) {
      if (key == "filename start number") times_->start = entry.number<int>();
      if (key == "filename increment") times_->increment = entry.number<int>();
      if (key.starts_with("filename numbers")) times_->numbers = list_in<int>(entry);
      if (key.starts_with("time values")) times_->times = list_in<double>(entry);
    }
  }

  /// Takes the numbers of a time set and a file set off the front, if more than `keep` words stay.
  static std::vector<int> take_sets(Entry& entry, std::size_t keep) {
    std::vector<int> sets;
    while (sets.size() < 2 && entry.words.size() > keep && number_in<int>(entry.words[0])) {
      sets.push_back(entry.number<int>());
      entry.words.erase(entry.words.begin());
    }
    return sets;
  }

  StepSeries series_of(const Entry& entry, const std::vector<int>& sets,
                       const std::string& name) const {
    if (name.find('*') == name.npos && sets.size() < 2) return {{}, {{file_beside(path_, name)}}};
    const auto found = sets.empty() ? time_sets_.begin() : time_sets_.find(sets[0]);
    if (found == time_sets_.end()) entry.reject("its time set is missing");
    const TimeSet& set = found->second;
    if (set.steps == 0 || set.times.size() < set.steps ||
        (!set.numbers.empty() && set.numbers.size() < set.steps))
      set.title->reject(fmt::format("the time set does not list its {} steps", set.steps));

    StepSeries series{rising({set.times.begin(), set.times.begin() + set.steps})};
    if (sets.size() < 2) {
      for (std::int64_t i = 0; i < std::ssize(series.times); ++i) {
        const auto number = set.numbers.empty() ? set.start + i * set.increment : set.numbers[i];
        series.steps.push_back({file_beside(path_, with_number(name, number))});
      }
      return series;
    }
    if (const auto files = file_sets_.find(sets[1]); files != file_sets_.end())
      for (const auto& [number, steps] : files->second)
        for (std::size_t i = 0; i < steps && series.steps.size() < set.steps; ++i)
          series.steps.push_back({file_beside(path_, with_number(name, number)), i});
    if (series.steps.size() < set.steps) entry.reject("its file set lacks steps");
    return series;
  }

  void add_model(Entry entry) {
    const auto option = std::ranges::find(entry.words, "change_coords_only");
    const std::size_t before = option - entry.words.begin();
    const bool fixed_elements = option != entry.words.end();
    const auto step = before + 1 < entry.words.size() ? entry.number<unsigned>(before + 1) : 0;
    entry.words.resize(before);
    const std::vector<int> sets = take_sets(entry, 1);
    case_.geometry = series_of(entry, sets, entry.word(0));
    if (step >= case_.geometry.steps.size()) entry.reject(fmt::format("it has no step {}", step));
    if (fixed_elements) case_.elements = case_.geometry.steps[step];
  }

  void add_variable(Entry entry) {
    constexpr std::pair<std::string_view, int> kinds[]{
        {"scalar", 1},      {"vector", 3},         {"tensor symm", 6},
        {"tensor asym", 9}, {"complex scalar", 1}, {"complex vector", 3}};
    const bool on_nodes = entry.key.ends_with(" per node");
    if (!on_nodes && !entry.key.ends_with(" per element")) return;
    const std::string kind = entry.key.substr(0, entry.key.find(" per "));
    const auto* known = std::ranges::find(kinds, kind, [](auto& pair) { return pair.first; });
    if (known == std::end(kinds)) return;

    // A complex variable ends in the files of its two parts and a frequency.
    const bool complex = kind.starts_with("complex");
    const std::size_t after_name = complex ? 3 : 1;
    const std::vector<int> sets = take_sets(entry, after_name + 1);
    if (entry.words.size() <= after_name) entry.reject("a variable needs a name and a file");
    const std::size_t file = entry.words.size() - after_name;
    std::string name = entry.words[0];
    for (std::size_t i = 1; i < file; ++i) name += " " + entry.words[i];
    const auto add = [&](const char* ending, const std::string& files) {
      case_.variables.push_back(
          {{name + ending, on_nodes ? Association::point : Association::cell, known->second},
           series_of(entry, sets, files)});
    };
    add(complex ? "_r" : "", entry.words[file]);
    if (complex) add("_i", entry.words[file + 1]);
  }

  const std::string& path_;
  EnsightCase case_;
  std::map<int, TimeSet> time_sets_;
  std::map<int, std::vector<FileOfSteps>> file_sets_;
  // The sets that are being read.
  TimeSet* times_ = nullptr;
  std::vector<FileOfSteps>* files_ = nullptr;
};

/// The case files of a server-of-servers file. Its machines and programs are ignored.
Words server_cases(const std::string& path, const std::vector<Entry>& entries) {
  Words files;
  std::string folder;
  std::size_t servers = 0;
  std::int64_t start = 0, increment = 1;
  for (const Entry& entry : entries) {
    if (entry.key == "number of servers") servers = entry.number<std::uint16_t>();
    if (entry.key == "data_path") folder = entry.words.empty() ? "" : entry.words[0];
    if (entry.key == "filename start number") start = entry.number<int>();
    if (entry.key == "filename increment") increment = entry.number<int>();
    if (entry.key != "casefile") continue;
    // The folder is often that of the machine where the solver ran.
    const std::string there = file_beside(path, (fs::path(folder) / entry.word(0)).string());
    std::error_code ignored;
    files.push_back(fs::exists(fs::path(there).parent_path(), ignored)
                        ? there
                        : file_beside(path, fs::path(entry.word(0)).filename().string()));
  }
  if (files.size() == 1 && files[0].find('*') != std::string::npos)
    for (const std::string pattern = std::exchange(files, {})[0]; files.size() < servers;)
      files.push_back(with_number(pattern, start + std::ssize(files) * increment));
  if (files.empty() || files.size() < servers)
    fail("{} is cut short: it names {} case files for {} servers", path, files.size(), servers);
  return files;
}

}  // namespace

const StoredStep& StepSeries::at(double time) const {
  const std::size_t reached = std::ranges::upper_bound(times, time) - times.begin();
  return steps[std::max<std::size_t>(reached, 1) - 1];
}

std::vector<EnsightCase> read_cases(const std::string& path) {
  const std::vector<Entry> entries = read_entries(path);
  if (std::ranges::count(entries, "number of servers", &Entry::key) == 0)
    return {CaseParser(path, entries).result()};
  std::vector<EnsightCase> cases;
  for (const std::string& file : server_cases(path, entries))
    cases.emplace_back(CaseParser(file, read_entries(file)).result()).is_one_of_several = true;
  return cases;
}

}  // namespace weft::grids
