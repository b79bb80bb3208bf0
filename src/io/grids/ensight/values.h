#pragma once

#include <map>

#include "io/grids/ensight/geometry.h"
#include "weft/error.h"

namespace weft::grids {

/// A variable has values for a part or for elements that the geometry lacks.
struct LackingGeometry : Error {
  using Error::Error;
};

/// One step of a variable file, without its values.
class EnsightValues {
 public:
  /// Scans the file from its step's start, which checks that all of it is there.
  EnsightValues(Records& records, const EnsightGeometry& geometry, FieldInfo info);

  /// Without values if the file has none for this part, and NaN where they are undefined.
  [[nodiscard]] Field read(Records& records, const EnsightPart& part) const;

  [[nodiscard]] bool empty() const { return sections_.empty(); }

 private:
  /// The values of a part's nodes, or of its elements of one type.
  struct Section {
    std::size_t first = 0, count = 0;
    bool interleaved = false;
    bool marks_undefined = false, partial = false;
    Records::Place place;
  };

  void scan_part(Records& records, const EnsightPart& part, const EnsightGeometry& geometry);
  /// Only passes the values if `field` is null.
  void read_section(Records& records, const Section& section, Field* field) const;

  FieldInfo info_;
  std::map<int, std::vector<Section>> sections_;  // by part
};

}  // namespace weft::grids
