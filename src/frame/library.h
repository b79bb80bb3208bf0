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

  [[nodiscard]] const std::string& path() const;
  [[nodiscard]] const std::vector<FieldInfo>& fields() const;
  /// The first of those: all but the ones that are derived on cells.
  [[nodiscard]] const std::vector<FieldInfo>& stored_fields() const {
    return cells ? cells->header().fields : fields();
  }
  /// Collective.
  [[nodiscard]] ValueRange range(const FieldChoice& choice) const;
  [[nodiscard]] Stance stance() const;
  [[nodiscard]] Bounds bounds() const;
  /// The number of its present step, if it has times.
  [[nodiscard]] std::optional<std::size_t> step() const;

  bool operator==(const Dataset&) const = default;
};

/// Opens each file once, however many layers and scenes use it. Calls are collective.
class Library {
 public:
  using Names = std::vector<std::string>;

  explicit Library(Session& session) : session_(session) {}

  /// A mesh is loaded now; a grid's values and cells only when asked for.
  [[nodiscard]] Dataset open(const DataSpec& spec, const MeshChoice& choice,
                             const CellChoice& cells = {});
  /// A regular grid with these derived fields too.
  [[nodiscard]] Dataset open_deriving(const DataSpec& spec, const Names& derived);
  /// A regular grid or a mesh is taken as cells of any shape. `derived` is for the former.
  [[nodiscard]] Dataset open_cells(const DataSpec& spec, const CellChoice& choice,
                                   const Names& derived = {});
  /// Empty for a mesh, which is not loaded for this.
  [[nodiscard]] std::vector<double> times_of(const DataSpec& spec);
  /// Null unless the file is read as cells of any shape.
  [[nodiscard]] std::shared_ptr<CellFile> cell_file(const DataSpec& spec) {
    return file_for(spec).cell_file;
  }
  /// Null unless the file is a regular grid, be it taken as cells or not.
  [[nodiscard]] std::shared_ptr<GridData> grid(const DataSpec& spec) { return file_for(spec).grid; }
  [[nodiscard]] bool is_mesh(const DataSpec& spec) { return file_for(spec).mesh_source != nullptr; }

  // For films; each goes to all open data.
  void read_ahead(double time);
  void refresh();
  void hold();
  /// False while a solver seems to be still writing the last time.
  [[nodiscard]] bool newest_is_complete();

  /// Closes the files that nobody else holds.
  void close_unused();
  /// What is opened next is dealt out anew.
  void forget_all() { files_.clear(); }

 private:
  struct File {
    DataSpec spec;
    Names derived;
    std::uint64_t layout = 0, edition = 0;  ///< Of held data; see HeldData.
    std::shared_ptr<GridData> grid;
    MeshSource mesh_source;
    std::list<std::pair<MeshChoice, std::shared_ptr<MeshData>>> meshes;
    std::shared_ptr<CellFile> cell_file;
    std::list<std::pair<CellChoice, std::shared_ptr<CellData>>> cells;
  };
  File& file_for(const DataSpec& spec, const Names& derived = {});
  /// Moves on to a solver's present values. Returns false if it has to be opened anew for that.
  [[nodiscard]] bool catch_up(File& file);

  Session& session_;
  std::list<File> files_;
};

}  // namespace weft
