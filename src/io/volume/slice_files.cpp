#include "io/volume/slice_files.h"

#include <algorithm>

#include "io/input_file.h"
#include "io/volume/file_names.h"

namespace weft {

bool is_tiff_name(const std::string& path) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{".tif", ".tiff", ".btf", ".tf8"},
      [&](std::string_view extension) { return has_extension(path, extension); });
}

bool starts_like_dicom(const std::string& path) {
  constexpr std::size_t preamble = 128;
  const std::string head = InputFile(path).head(preamble + 4);
  if (head.size() < preamble + 4) return false;
  // Old files have no preamble, and start with one of the first elements of group 2 or 8.
  return head.ends_with("DICM") || ((head[0] == 2 || head[0] == 8) && head[1] == 0 && head[3] == 0);
}

bool looks_like_dicom(const std::string& path) {
  return has_extension(path, ".dcm") || has_extension(path, ".dicom") ||
         has_extension(path, ".ima") || starts_like_dicom(path);
}

std::vector<std::string> dicom_candidates(const std::string& folder) {
  constexpr int deepest_file_id = 8;
  const auto is_index = [](const std::string& path) { return has_extension(path, "/dicomdir"); };
  std::vector<std::string> files = files_in(folder);
  if (std::ranges::any_of(files, is_index)) files = files_in(folder, deepest_file_id);
  std::erase_if(files, is_index);
  return files;
}

}  // namespace weft
