#include "io/vtk/file_lists.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "core/error.h"
#include "io/volume/file_names.h"
#include "io/vtk/data_set.h"
#include "io/vtk/xml_file.h"

namespace weft {
namespace {

// More siblings than this are taken for the pieces of one data set, rather than for its parts.
constexpr std::size_t most_unnamed_parts = 16;
constexpr std::size_t most_named_parts = 256;
constexpr int most_depth = 32;

bool is_named_as_list(const std::string& path) {
  return std::ranges::any_of(words_of(".pvtu .pvts .pvtr .pvti .pvtp .vtm .vtmb .vtpd .vtpc"),
                             [&](std::string_view end) { return has_extension(path, end); });
}

std::string name_in(pugi::xml_node element, const char* attribute) {
  return std::string(trimmed(element.attribute(attribute).value()));
}

std::string file_in(const XmlFile& xml, pugi::xml_node element, const char* attribute) {
  const std::string name = name_in(element, attribute);
  return name.empty() ? name : file_beside(xml.path(), name);
}

void mark_alike(std::span<ListedFile> siblings) {
  using std::filesystem::path;
  for (std::size_t i = 1; i < siblings.size(); ++i)
    siblings[i].like_previous =
        path(siblings[i].path).extension() == path(siblings[i - 1].path).extension();
}

class LeafFinder {
 public:
  std::vector<ListedFile> leaves;

  void add(const ListedFile& file, int depth) {
    if (is_named_as_list(file.path))
      add_list(file, depth);
    else if (!file.path.empty())
      leaves.push_back(file);
  }

  void add_list(const ListedFile& list, int depth) {
    InputFile file(list.path);
    if (!lists_files(xml_vtk_kind(file))) return leaves.push_back(list);
    const XmlFile xml(file);
    add_children(xml, xml.data_set(), list.blocks, depth);
  }

 private:
  void add_children(const XmlFile& xml, pugi::xml_node parent,
                    const std::vector<std::string>& blocks, int depth) {
    if (depth > most_depth)
      xml.fail_at(parent, "its blocks are nested too deeply; does the file name itself?");
    std::vector<pugi::xml_node> children;
    for (const pugi::xml_node child : parent.children())
      if (const std::string_view tag = child.name();
          tag == "Block" || tag == "Piece" || tag == "Partitions" || tag == "DataSet")
        children.push_back(child);
    const std::string_view tag = parent.name();
    const bool pieces = tag.starts_with('P') || tag == "vtkPartitionedDataSet";
    const bool unnamed_parts = !pieces && children.size() <= most_unnamed_parts;

    const std::size_t first = leaves.size();
    bool named = false, nested = false;
    for (std::size_t i = 0; i < children.size(); ++i) {
      const pugi::xml_node child = children[i];
      ListedFile file{file_in(xml, child, child.attribute("Source") ? "Source" : "file"), blocks};
      if (const std::string name = name_in(child, "name"); !name.empty()) {
        file.blocks.push_back(name);
        named = true;
      } else if (unnamed_parts) {
        file.blocks.push_back(
            fmt::format("{}block{}", blocks.empty() ? "" : blocks.back() + "/", i));
      }
      const std::size_t before = leaves.size();
      if (file.path.empty())
        add_children(xml, child, file.blocks, depth + 1);
      else
        add(file, depth + 1);
      nested |= leaves.size() > before && leaves.back().path != file.path;
    }
    if (!nested && (pieces || children.size() > (named ? most_named_parts : most_unnamed_parts)))
      mark_alike(std::span(leaves).subspan(first));
  }
};

/// A solver that is restarted may list a file again.
void add_part(std::vector<ListedFile>& parts, ListedFile part) {
  if (std::ranges::count(parts, part.path, &ListedFile::path) == 0)
    parts.push_back(std::move(part));
}

void name_parts(std::vector<ListedFile>& parts) {
  const bool named =
      std::ranges::any_of(parts, [](const auto& part) { return !part.blocks.empty(); });
  if (parts.size() > (named ? most_named_parts : most_unnamed_parts)) return mark_alike(parts);
  for (std::size_t i = 0; i < parts.size() && parts.size() > 1; ++i)
    if (parts[i].blocks.empty()) parts[i].blocks = {fmt::format("part{}", i)};
}

}  // namespace

bool lists_files(std::string_view xml_type) {
  return xml_type == "vtkMultiBlockDataSet" || xml_type.starts_with("vtkPartitionedDataSet") ||
         (xml_type.starts_with('P') &&
          std::ranges::count(vtk_kinds, xml_type.substr(1), &VtkKindNames::xml) > 0);
}

std::vector<ListedFile> leaves_of(std::span<const ListedFile> files) {
  LeafFinder finder;
  for (const ListedFile& file : files) finder.add(file, 0);
  return std::move(finder.leaves);
}

std::vector<ListedFile> leaves_in(const std::string& path) {
  LeafFinder finder;
  finder.add_list({path}, 0);
  return std::move(finder.leaves);
}

Timeline read_collection(const std::string& path) {
  InputFile file(path);
  const XmlFile xml(file);
  std::map<double, std::vector<ListedFile>> steps;
  std::vector<ListedFile> timeless;
  for (const pugi::xml_node element : xml.data_set().children("DataSet")) {
    ListedFile part{file_in(xml, element, "file")};
    if (part.path.empty()) continue;
    for (const char* attribute : {"group", "name"})
      if (xml.find(element, attribute)) part.blocks.push_back(name_in(element, attribute));
    auto text = xml.find(element, "timestep");
    const double time = text ? text->real() : 0;
    if (!std::isfinite(time)) xml.fail_at(element, "a time must be finite");
    add_part(text ? steps[time] : timeless, std::move(part));
  }
  Timeline timeline;
  for (auto& [time, parts] : steps) {
    timeline.times.push_back(time);
    timeline.steps.push_back(std::move(parts));
  }
  if (steps.empty() && timeless.empty()) fail("{} lists no files", path);
  if (steps.empty()) timeline.steps.emplace_back();
  for (std::vector<ListedFile>& parts : timeline.steps) {
    parts.insert(parts.end(), timeless.begin(), timeless.end());
    name_parts(parts);
  }
  return timeline;
}

}  // namespace weft
