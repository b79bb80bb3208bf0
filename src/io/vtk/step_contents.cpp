#include "io/vtk/step_contents.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "core/error.h"
#include "io/volume/file_names.h"

namespace weft {
namespace {

/// Beyond this many files, even asking each for its size is too much for all ranks to do.
constexpr std::size_t most_files_to_weigh = 1024;

double size_of_file(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) fail("cannot open {}: {}", path, error.message());
  return static_cast<double>(size);
}

double weight_of(const VtkPiece& piece) {
  return static_cast<double>(piece.cell_count() > 0 ? piece.cell_count() : piece.point_count());
}

/// Calls `use(name, path)` for each block around a file, where the path is as in "outer/inner".
template <class Use>
void for_each_block(const ListedFile& file, const Use& use) {
  std::string path;
  for (const std::string& name : file.blocks) use(name, path += (path.empty() ? "" : "/") + name);
}

}  // namespace

const VtkDataSet& StepContents::Leaf::describe(InputFile& input) {
  const std::lock_guard lock(mutex);
  if (!data) data = describe_vtk(input), size = input.size();
  if (input.size() != size) fail("{} has changed while it was being read", file.path);
  if (taken_for_one_piece && data->pieces.size() > 1)
    fail("cannot read {}: it has several pieces, unlike the first file of its list", file.path);
  return *data;
}

StepContents::StepContents(std::vector<ListedFile> leaves) {
  for (ListedFile& file : leaves) leaves_.emplace_back().file = std::move(file);
  find_pieces();
  find_zones();
  find_patches();
}

StepContents::StepContents(const InputFile& file, VtkDataSet data) {
  Leaf& leaf = leaves_.emplace_back();
  leaf.file = {file.path()}, leaf.data = std::move(data), leaf.size = file.size();
  find_pieces();
}

void StepContents::find_pieces() {
  const Leaf* model = nullptr;
  for (std::size_t number = 0; number < leaves_.size(); ++number) {
    Leaf& leaf = leaves_[number];
    const auto add_piece = [&](std::size_t piece, double weight) {
      places_.push_back({number, piece});
      header_.pieces.push_back({.weight = weight});
    };
    if (model && leaf.file.like_previous) {
      leaf.taken_for_one_piece = true;
      const double scale = leaves_.size() > most_files_to_weigh
                               ? 1
                               : size_of_file(leaf.file.path) / static_cast<double>(model->size);
      add_piece(0, std::max(weight_of(model->data->pieces[0]) * scale, 1.0));
      continue;
    }
    InputFile input(leaf.file.path);
    const VtkDataSet& data = leaf.describe(input);
    model = data.pieces.size() == 1 && data.pieces[0].cell_count() > 0 ? &leaf : nullptr;
    for (std::size_t piece = 0; piece < data.pieces.size(); ++piece)
      add_piece(piece, weight_of(data.pieces[piece]));
    add_fields(data);
  }
}

void StepContents::add_fields(const VtkDataSet& data) {
  for (const StoredField& field : data.fields()) {
    const FieldInfo& info = field.values.info;
    const auto is_same = [&](const FieldInfo& other) {
      return other.name == info.name && other.association == info.association;
    };
    // They would be the default field of most surfaces.
    if (data.kind == VtkKind::poly_data && field.role == StoredField::normals) continue;
    if (!is_ghost_array(info) && std::ranges::none_of(header_.fields, is_same))
      header_.fields.push_back(info);
  }
}

/// A name that several blocks have stands for them all, and each is also a zone by its path.
void StepContents::find_zones() {
  std::map<std::string, std::set<std::string>> paths_by_name;
  for (const Leaf& leaf : leaves_)
    for_each_block(leaf.file, [&](const std::string& name, const std::string& path) {
      paths_by_name[name].insert(path);
    });
  std::map<std::string, std::size_t> numbers;
  std::vector<bool> overlaps;
  for (Leaf& leaf : leaves_) {
    const auto add = [&](const std::string& name) {
      const auto [known, is_new] = numbers.emplace(name, numbers.size());
      if (is_new) header_.zones.push_back(name), overlaps.push_back(false);
      if (std::ranges::count(leaf.zones, known->second) == 0) leaf.zones.push_back(known->second);
    };
    for_each_block(leaf.file, [&](const std::string& name, const std::string& path) {
      add(name);
      if (paths_by_name[name].size() > 1) add(path);
    });
    if (leaf.zones.size() > 1)
      for (const std::size_t zone : leaf.zones) overlaps[zone] = true;
  }
  for (std::size_t piece = 0; piece < places_.size(); ++piece)
    if (const auto& zones = leaf_of(piece).zones; zones.size() == 1 && !overlaps[zones[0]])
      header_.pieces[piece].own_zone = static_cast<int>(zones[0]);
}

/// Named polydata is a patch too. foamToVTK's "boundary" block repeats the faces of its cells.
void StepContents::find_patches() {
  const auto is_surface = [](const Leaf& leaf) { return has_extension(leaf.file.path, ".vtp"); };
  const bool has_solids = !std::ranges::all_of(leaves_, is_surface);
  std::map<std::vector<std::string>, int> numbers;
  for (std::size_t piece = 0; piece < places_.size(); ++piece) {
    Leaf& leaf = leaves_[places_[piece].leaf];
    const std::vector<std::string>& blocks = leaf.file.blocks;
    if (!is_surface(leaf) || blocks.empty()) continue;
    const auto [known, is_new] = numbers.emplace(blocks, numbers.size());
    if (is_new) header_.patches.push_back({blocks.back(), {blocks.begin(), blocks.end() - 1}});
    leaf.patch = known->second;
    header_.pieces[piece].counts = !has_solids || std::ranges::count(blocks, "boundary") == 0;
  }
}

const StepContents::Leaf& StepContents::leaf_of(std::size_t piece) const {
  return leaves_[places_.at(piece).leaf];
}

bool StepContents::is_in_zone(std::size_t piece, std::size_t zone) const {
  return std::ranges::count(leaf_of(piece).zones, zone) > 0;
}

void StepContents::with_piece(std::size_t piece, const std::function<void(const OpenPiece&)>& use) {
  static const VtkPiece none;
  const Place place = places_.at(piece);
  InputFile input(leaves_[place.leaf].file.path);
  (void)input.map();
  const VtkDataSet& data = leaves_[place.leaf].describe(input);
  use({input, data, data.pieces.empty() ? none : data.pieces[place.piece]});
}

}  // namespace weft
