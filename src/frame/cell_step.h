#pragma once

#include <array>
#include <list>

#include "frame/field_lookup.h"
#include "frame/rank_cells.h"

namespace weft {

/// The chosen cells at one time, and the fields that have been read or worked out for them. See
/// CellData. Only the constructor and fetch() may run on another thread.
class CellStep {
 public:
  using Values = CellData::Values;

  /// Not collective. Shares the cells of `earlier`, which may be null, if its faces are the same.
  CellStep(Session& session, CellFile& file, const CellChoice& choice, std::size_t number,
           const MeshChecksums& checksums, const CellStep* earlier);

  /// Reads the points and the fields like those `wanted`, for later calls to find. Not collective.
  void fetch(std::span<const FieldInfo> wanted);
  /// The stored fields that have been asked for.
  [[nodiscard]] std::vector<FieldInfo> fields_in_use() const;

  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] const CellHeader& header() const { return header_; }
  [[nodiscard]] const std::vector<FieldInfo>& fields() const { return fields_; }
  void offer(const std::string& name);
  /// The field with the name and association of `other`, derived if need be.
  [[nodiscard]] std::optional<std::size_t> offer_like(const FieldInfo& other);

  /// Moves the cells to this step's positions.
  const CellData::Facts& place();
  /// In those, and with their seams.
  [[nodiscard]] RankCells& cells();
  [[nodiscard]] std::shared_ptr<const SiteLattice> lattice() const { return cells_->lattice(); }
  [[nodiscard]] Neighbourhood& neighbourhood();
  [[nodiscard]] Values values(const FieldChoice& choice, Device device);
  [[nodiscard]] Values point_values(std::size_t field, Device device);
  [[nodiscard]] Values point_gradients(const FieldChoice& choice, Device device);
  void forget_fields() { kept_.clear(); }

 private:
  enum class Form { stored, at_points, point_scalars, point_gradients };
  struct Key {
    Form form;
    std::size_t field;
    int component = magnitude;
    bool operator==(const Key&) const = default;
  };
  struct Kept {
    Key key;
    std::array<Values, 2> copies;  ///< On the host and on the GPU; either may be missing.
  };

  [[nodiscard]] Values get(const Key& key, Device device);
  [[nodiscard]] CellValues make(const Key& key);
  [[nodiscard]] CellValues read(std::size_t field);
  [[nodiscard]] Field average(const CellValues& of_cells);
  [[nodiscard]] CellValues derive(const CellValues& stored, const Field& at_points, Derivative kind,
                                  const std::string& name);

  Session& session_;
  CellFile& file_;
  std::size_t number_;
  CellHeader header_;
  std::shared_ptr<RankCells> cells_;
  std::vector<FieldInfo> fields_;
  std::vector<Derivation> derivations_;  // of the fields after the header's
  std::list<std::pair<std::size_t, CellValues>> fetched_;
  std::list<Kept> kept_;
};

}  // namespace weft
