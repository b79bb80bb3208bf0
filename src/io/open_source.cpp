#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "io/demo/demo.h"
#include "io/foam/open_foam.h"
#include "io/grids/open_grids.h"
#include "io/hemelb/open_hemelb.h"
#include "io/mesh/mesh_readers.h"
#include "io/plugin.h"
#include "io/series/series.h"
#include "io/source.h"
#include "io/volume/file_names.h"
#include "io/volume/header_text.h"
#include "io/volume/placement.h"
#include "io/volume/slice_files.h"
#include "io/volume/volume_readers.h"
#include "io/vtk/open_vtk.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

Source open_dicom(const DataSpec& spec) {
  return open_with_plugin("dicom", "DCMTK, CharLS or OpenJPEG", spec);
}
Source open_tiff(const DataSpec& spec) {
  return open_with_plugin("tiff", "libtiff 4.5 or Expat", spec);
}

using Reader = Source (*)(const DataSpec&);

struct Format {
  std::string_view name;
  std::string_view extensions;
  Reader open;
};

constexpr Format formats[]{
    {"OpenFOAM", ".foam .openfoam", open_foam},
    {"NRRD", ".nrrd .nhdr", open_nrrd},
    {"MetaImage", ".mhd .mha", open_metaimage},
    {"NIfTI", ".nii .nii.gz .hdr .hdr.gz .img .img.gz", open_nifti},
    {"DICOM", ".dcm .dicom .ima", open_dicom},
    {"TIFF", ".tif .tiff .btf .tf8", open_tiff},
    {"VTK", vtk_extensions, open_vtk},
    {"series", ".series", open_series_file},
    {"VTKHDF", ".vtkhdf .hdf", open_vtkhdf},
    {"Exodus II", exodus_extensions, open_exodus},
    {"CGNS", ".cgns .adf", open_cgns},
    {"EnSight", ".case .encas .sos", open_ensight},
    {"HemeLB", ".xtr .gmy", open_hemelb},
    {"STL", ".stl .stlb", open_stl},
    {"PLY", ".ply", open_ply},
    {"OBJ", ".obj", open_obj},
    {"glTF", ".gltf .glb", open_gltf},
    {"raw", ".raw .zraw .bin .dat .vol", open_raw},
};

const Format* format_of(const std::string& path) {
  for (const Format& format : formats)
    for (const std::string_view extension : words_of(format.extensions))
      if (has_extension(path, extension)) return &format;
  return nullptr;
}

Reader reader_for_folder(const std::string& folder) {
  if (is_openfoam_case(folder)) return open_foam;
  const std::vector<std::string> files = dicom_candidates(folder);
  if (std::ranges::any_of(files, [](const std::string& file) {
        return !is_tiff_name(file) && looks_like_dicom(file);
      }))
    return open_dicom;
  if (std::ranges::any_of(files, is_tiff_name)) return open_tiff;
  for (const std::string& file : files)
    if (const Format* format = format_of(file); format && format->open != open_raw)
      fail("{} is a folder without DICOM or TIFF slices\n  Name a file in it, such as {}.", folder,
           file);
  fail("{} is a folder without DICOM or TIFF slices\n  Folders within it are not searched.",
       folder);
}

[[noreturn]] void fail_unknown(const std::string& path) {
  std::string known;
  for (const Format& format : formats)
    known += fmt::format("\n    {:<10} {}", format.name, format.extensions);
  fail(
      "cannot tell the format of {}\n  For bare voxels, give --dimensions and --type. weft also "
      "reads folders of DICOM or TIFF slices, and:{}",
      path, known);
}

Reader reader_for_file(const DataSpec& spec) {
  const Format* format = format_of(spec.path);
  // Scanners and solvers give bare voxels all sorts of names, .img among them.
  if (spec.dimensions && (!format || has_extension(spec.path, ".img"))) return open_raw;
  if ((!format || format->open == open_raw) && !spec.dimensions && looks_like_hemelb(spec.path))
    return open_hemelb;
  if (format) return format->open;
  if (is_numbered_exodus(spec.path)) return open_exodus;
  if (looks_like_dicom(spec.path)) return open_dicom;
  fail_unknown(spec.path);
}

Reader reader_for(const DataSpec& spec) {
  if (spec.path.empty()) fail_usage("no data was named");
  if (is_demo(spec.path)) return open_demo;
  std::error_code error;
  const fs::file_status status = fs::status(spec.path, error);
  if (error) fail("cannot open {}: {}", spec.path, error.message());
  return fs::is_directory(status) ? reader_for_folder(spec.path) : reader_for_file(spec);
}

}  // namespace

std::string survey(const DataSpec& spec) {
  std::error_code ignored;
  const Format* format = format_of(spec.path);
  const bool is_case = fs::is_directory(spec.path, ignored) ? is_openfoam_case(spec.path)
                                                            : format && format->open == open_foam;
  return is_case ? survey_foam(spec) : std::string();
}

Source open_source(const DataSpec& spec, std::string_view surveyed) {
  const Reader open = reader_for(spec);
  if (open != open_raw && open != open_series_file &&
      (spec.dimensions || !spec.type.empty() || spec.big_endian || spec.offset != 0))
    fail_usage("{} describes itself: dimensions, type, byte order and offset are for raw files",
               spec.path);
  Source source =
      open == open_foam && !surveyed.empty() ? open_surveyed_foam(spec, surveyed) : open(spec);
  if (auto* volume = std::get_if<std::unique_ptr<VolumeSource>>(&source))
    return placed(std::move(*volume), spec);
  if ((spec.spacing || spec.origin) && open != open_hemelb)
    fail_usage("{} is a mesh: spacing and origin are for volumes\n  Give its layer a transform.",
               spec.path);
  return source;
}

}  // namespace weft
