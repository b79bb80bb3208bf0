#include "io/volume/tiff/slice_sequence.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "core/error.h"
#include "core/names.h"
#include "io/volume/file_names.h"
#include "io/volume/slice_files.h"

namespace weft {
namespace {

/// A file's name taken apart: "ct2_z010.tif" is "ct/_z/" with 2 and 10.
struct NumberedName {
  std::string path;
  std::string pattern;
  std::vector<double> numbers;

  explicit NumberedName(const std::string& file) : path(file) {
    const std::string stem = lower_case(std::filesystem::path(file).stem().native());
    bool in_number = false;
    for (const char letter : stem) {
      const bool digit = letter >= '0' && letter <= '9';
      if (digit && !in_number) numbers.push_back(0);
      if (digit) numbers.back() = numbers.back() * 10 + (letter - '0');
      if (!digit || !in_number) pattern += digit ? '/' : letter;
      in_number = digit;
    }
  }
};

using Sequence = std::vector<NumberedName>;

/// How many values each of the names' numbers takes.
std::vector<std::size_t> value_counts(const Sequence& names) {
  std::vector<std::size_t> counts;
  for (std::size_t place = 0; place < names[0].numbers.size(); ++place) {
    std::set<double> values;
    for (const NumberedName& name : names) values.insert(name.numbers[place]);
    counts.push_back(values.size());
  }
  return counts;
}

void check_numbers(const DataSpec& spec, const Sequence& names) {
  const std::vector<std::size_t> counts = value_counts(names);
  const auto counter = std::ranges::find(counts, names.size());
  if (counter == counts.end())
    fail(
        "{}: no one number in the names counts the slices, from {} to {}\n  Put each channel, time "
        "or scan in a folder of its own.",
        spec.path, names.front().path, names.back().path);
  const auto number = [&](std::size_t index) {
    return names[index].numbers[counter - counts.begin()];
  };
  // Numbers far apart are positions or times, not a count with holes.
  const double span = number(names.size() - 1) - number(0) + 1;
  if (spec.spacing || span < 0 || span > 1.5 * static_cast<double>(names.size())) return;
  for (std::size_t index = 1; index < names.size(); ++index)
    if (number(index) > number(index - 1) + 1)
      fail(
          "{}: a slice is missing between {} and {}\n  To stack them all the same, give --spacing.",
          spec.path, names[index - 1].path, names[index].path);
}

}  // namespace

std::vector<std::string> slice_sequence(const DataSpec& spec) {
  std::vector<std::string> files = files_in(spec.path);
  std::erase_if(files, [](const std::string& file) { return !is_tiff_name(file); });
  if (files.empty()) fail("{} holds no TIFF files", spec.path);

  std::map<std::string, Sequence> sequences;
  for (const std::string& file : files) {
    NumberedName name(file);
    sequences[name.pattern].push_back(std::move(name));
  }
  // Such as a preview beside the slices.
  std::erase_if(sequences, [](const auto& entry) { return entry.second.size() == 1; });
  if (sequences.empty()) return files;
  Sequence& names = sequences.begin()->second;
  if (sequences.size() > 1)
    fail(
        "{} holds several sequences of slices, such as {} and {}\n  Put each in a folder of its "
        "own.",
        spec.path, names[0].path, sequences.rbegin()->second[0].path);

  std::ranges::sort(names, {}, &NumberedName::numbers);
  check_numbers(spec, names);
  files.clear();
  for (NumberedName& name : names) files.push_back(std::move(name.path));
  return files;
}

}  // namespace weft
