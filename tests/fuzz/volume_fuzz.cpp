// Reads small valid volume files, replaced or edited as edited_sample() says.

#include "fuzz/edits.h"
#include "io/source.h"
#include "support/support.h"
#include "volume_readers/samples.h"
#include "weft/error.h"

namespace weft::test {
namespace {

NamedSamples volume_samples() {
  const std::string values(48, '1');
  DicomSample dicom(4, 3, values);
  dicom.set(DicomSample::frames, "IS", "2");
  dicom.set(DicomSample::position, "DS", R"(1.0\2.0\3.0)");
  dicom.set(DicomSample::orientation, "DS", R"(1\0\0\0\1\0)");
  dicom.set(DicomSample::slope, "DS", "1.5000");
  DicomSample run_lengths = dicom;
  const std::string frame =
      bytes_from(2) + bytes_from(64) + bytes_from(66) + std::string(52, '\0') + "\xF5\1\xF5\2";
  run_lengths.encapsulate("1.2.840.10008.1.2.5", {frame, frame});
  return {{"a.nrrd",
           "NRRD0004\ntype: short\ndimension: 4\nsizes: 2 2 3 2\nkinds: vector space space space\n"
           "space directions: none (1,0,0) (0,1,0) (0,0,1)\nendian: big\nencoding: raw\n\n" +
               values},
          {"a.mha",
           "NDims = 3\nDimSize = 4 3 2\nElementSpacing = 1 2 3\nElementType = MET_SHORT\n"
           "ElementDataFile = LOCAL\n" +
               values},
          {"a.nii", NiftiSample({4, 3, 2}).bytes + values},
          {"a.dcm", dicom.bytes()},
          {"a.dcm", run_lengths.bytes()},
          {"a.tif", tiff_sample(4, 3, 2, values)},
          {"a.tif", tiff_sample(4, 3, 1, values, "ImageJ=1\nimages=2\nchannels=1\nspacing=2.5\n")}};
}

void read_last_corner(const std::string& path) {
  const auto source = std::get<std::unique_ptr<VolumeSource>>(open_source({path}));
  const VolumeHeader& header = source->header();
  Box box = header.grid.point_box();
  for (int axis = 0; axis < 3; ++axis) box.low[axis] = std::max(box.high[axis] - 5, box.low[axis]);
  std::vector<std::byte> out(box.count() * header.fields[0].bytes_per_element());
  source->read(0, header.times.empty() ? 0 : header.times.size() - 1, box, out, {});
}

}  // namespace
}  // namespace weft::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const weft::test::Scratch scratch;
  static const auto samples = weft::test::volume_samples();
  if (size == 0) return 0;
  const auto [name, bytes] = weft::test::edited_sample(samples, {data, size});
  // A detached header could name any file on this machine.
  const bool has_text = name == "a.nrrd" || name == "a.mha";
  if (has_text && bytes.find_first_of("/\\") != std::string::npos) return 0;
  try {
    weft::test::read_last_corner(scratch.write(name, bytes));
  } catch (const weft::Error&) {
    return 0;
  }
  return 0;
}
