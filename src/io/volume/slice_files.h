#pragma once

// Which files are slices, told without loading the libraries that read them.

#include <string>
#include <vector>

namespace weft {

[[nodiscard]] bool is_tiff_name(const std::string& path);

[[nodiscard]] bool starts_like_dicom(const std::string& path);

/// By extension or, as DICOM files often have none, by the first bytes.
[[nodiscard]] bool looks_like_dicom(const std::string& path);

/// The files that may be DICOM slices: those in `folder` and, if it is the root of a disc with a
/// DICOMDIR, those in the folders below.
[[nodiscard]] std::vector<std::string> dicom_candidates(const std::string& folder);

}  // namespace weft
