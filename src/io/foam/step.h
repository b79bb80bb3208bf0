#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "io/cell_source.h"
#include "io/foam/case_copy.h"

namespace weft::foam {

/// What a case holds at one time. Its pieces are each region's subdomains, then each cloud's.
struct Step {
  struct Region {
    std::string name;    ///< OpenFOAM calls the default one region0.
    std::string folder;  ///< Of its fields, ending in '/'.
    MeshFolders mesh;
    std::vector<FieldInfo> fields;
    std::map<std::string, int> patches;  ///< Their places in the header.
  };
  struct Cloud {
    std::string name;
    std::string folder;  ///< Subdomains without particles may lack it.
    std::size_t region = 0;
    std::vector<FieldInfo> fields;
  };

  std::shared_ptr<const CaseCopy> copy;
  std::vector<Region> regions;
  std::vector<Cloud> clouds;
  CellHeader header;
};

/// The names of cell zones, by the file that has them. Finding them means passing all its lists.
class ZoneNames {
 public:
  [[nodiscard]] std::vector<std::string> in(const CaseCopy& copy, const MeshFolders& mesh);

 private:
  std::mutex mutex_;
  std::map<std::string, std::vector<std::string>> known_;
};

/// Reads headers, and only those of the first subdomain unless there are clouds.
[[nodiscard]] Step describe_step(const std::shared_ptr<const CaseCopy>& copy,
                                 const TimeFolder& time, ZoneNames& zone_names);

}  // namespace weft::foam
