#pragma once

// A case may hold its data several times: reconstructed, and decomposed in one or more ways.

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/foam/document.h"

namespace weft::foam {

struct TimeFolder {
  double value = 0;
  std::string name;
};

/// The folders that hold a region's mesh at some time, such as "0.5/fluid/polyMesh/".
struct MeshFolders {
  std::string points, faces, boundary;
};

struct Listing {
  std::set<std::string> files;  ///< Without any .gz.
  std::set<std::string> folders;
};

/// One such copy. Paths are relative to a subdomain's folder. What all subdomains have in common,
/// such as times, is taken from the first, so that their number costs nothing.
class CaseCopy {
 public:
  /// processorsN or processorsN_a-b.
  struct CollatedFolder {
    std::string name;
    int first, last;
  };

  /// The undecomposed one, given the folders that the case has.
  CaseCopy(std::string case_folder, const std::set<std::string>& folders);
  /// A solver may write collated times beside a mesh in processorN folders, so both are searched.
  CaseCopy(std::string case_folder, int subdomains, std::vector<CollatedFolder> collated,
           bool has_own_folders);

  [[nodiscard]] const std::string& case_folder() const { return case_folder_; }
  [[nodiscard]] bool is_decomposed() const { return has_own_folders_ || !collated_.empty(); }
  [[nodiscard]] int subdomains() const { return subdomains_; }
  /// Ascending.
  [[nodiscard]] const std::vector<TimeFolder>& times() const { return times_; }

  /// All places where `path` may lie, the most likely first.
  [[nodiscard]] std::vector<Location> places(int subdomain, const std::string& path) const;
  [[nodiscard]] Listing list(int subdomain, const std::string& folder) const;
  /// It may be compressed.
  [[nodiscard]] std::optional<Location> find(int subdomain, const std::string& file) const;
  /// Throws if it is missing.
  [[nodiscard]] Document open(int subdomain, const std::string& file,
                              Extent extent = Extent::whole) const;
  void forget_files() const { documents_.forget(); }

  /// The newest at or before `time`; empty if there is none. `region` is empty or ends in '/'.
  [[nodiscard]] std::optional<MeshFolders> mesh_at(const std::string& region, double time) const;
  /// Those that have a mesh at `time`, in the same form.
  [[nodiscard]] std::vector<std::string> regions_at(const TimeFolder& time) const;

 private:
  void find_times(const std::set<std::string>& folders);

  std::string case_folder_;
  int subdomains_ = 1;
  std::vector<CollatedFolder> collated_;
  bool has_own_folders_ = false;
  std::vector<TimeFolder> times_;

  mutable Documents documents_;
  mutable std::mutex mutex_;
  /// For each region, its mesh in `constant` and then at the times that have been looked at.
  mutable std::map<std::string, std::vector<MeshFolders>> meshes_;
};

/// Stands for the one step of a case without times.
inline const TimeFolder no_time{0, "constant"};

/// The names of a case's folders, between slashes. Of the subdomains' only the last is among them.
[[nodiscard]] std::string survey_of(const std::string& case_folder);

/// The copies that have a mesh, decomposed ones first. Throws if there is none.
[[nodiscard]] std::vector<std::shared_ptr<const CaseCopy>> copies_in(const std::string& case_folder,
                                                                     std::string_view survey);

}  // namespace weft::foam
