#pragma once

#include <list>
#include <memory>

#include "frame/cell_data.h"
#include "frame/grid_data.h"
#include "frame/mesh_data.h"

namespace weft {

/// A regular grid, a mesh, or cells of any shape.
struct Dataset {
  std::shared_ptr<GridData> grid;
  std::shared_ptr<MeshData> mesh;
  std::shared_ptr<CellData> cells;

  [[nodiscard]] const std::string& path() const { return grid ? grid->path() : mesh->path(); }
  [[nodiscard]] const std::vector<FieldInfo>& fields() const {
    return grid ? grid->header().fields : mesh->fields();
  }
  /// Collective.
  [[nodiscard]] ValueRange range(const FieldChoice& choice) const {
    return grid ? grid->range(choice) : mesh->range(choice.field, choice.component);
  }
  [[nodiscard]] Stance stance() const {
    return grid ? grid->header().stance : mesh->facts().stance;
  }
  [[nodiscard]] Bounds bounds() const {
    return grid ? grid->header().grid.bounds() : mesh->facts().bounds;
  }
};

/// Opens each file once, however many layers and scenes use it. Calls are collective.
class Library {
 public:
  explicit Library(Session& session) : session_(session) {}

  /// A mesh is loaded now; a grid's values only when asked for.
  [[nodiscard]] Dataset open(const DataSpec& spec, const MeshChoice& choice);
  /// Empty for a mesh, which is not loaded for this.
  [[nodiscard]] std::vector<double> times_of(const DataSpec& spec);

  // For films; each goes to all open data.
  void read_ahead(double time);
  void refresh();
  void hold();

  /// Closes the files that nobody else holds.
  void close_unused();

 private:
  struct File {
    DataSpec spec;
    std::shared_ptr<GridData> grid;
    MeshSource mesh_source;
    std::list<std::pair<MeshChoice, std::shared_ptr<MeshData>>> meshes;
  };
  File& file_for(const DataSpec& spec);

  Session& session_;
  std::list<File> files_;
};

}  // namespace weft
