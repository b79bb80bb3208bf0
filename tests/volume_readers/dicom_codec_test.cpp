#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcrleerg.h>
#include <dcmtk/dcmjpeg/djencode.h>
#include <dcmtk/dcmjpls/djencode.h>
#include <openjpeg.h>

#include "fixtures.h"
#include "samples.h"

namespace weft::test {
namespace {

constexpr int side = 8;
constexpr std::size_t frame_bytes = 2 * side * side;

DicomSample frames_of(const std::string& values) {
  DicomSample image(side, side, values);
  image.set(DicomSample::frames, "IS", std::to_string(values.size() / frame_bytes));
  return image;
}

std::string transcoded(const Scratch& scratch, const DicomSample& image, E_TransferSyntax syntax) {
  DcmRLEEncoderRegistration::registerCodecs();
  DJEncoderRegistration::registerCodecs();
  // The "cooked" encoder of DCMTK 3.6.7 now and then zeroes a byte of the stream that it writes.
  constexpr bool cooked = false;
  DJLSEncoderRegistration::registerCodecs(0, 0, 0, 0, cooked);
  DcmFileFormat file;
  std::string path = scratch.path("coded.dcm");
  EXPECT_TRUE(file.loadFile(scratch.write("plain", image.bytes()).c_str()).good());
  EXPECT_TRUE(file.getDataset()->chooseRepresentation(syntax, nullptr).good());
  EXPECT_TRUE(file.saveFile(path.c_str(), syntax).good());
  DcmRLEEncoderRegistration::cleanup();
  DJEncoderRegistration::cleanup();
  DJLSEncoderRegistration::cleanup();
  return path;
}

std::string jpeg_2000_of(const Scratch& scratch, const std::string& frame) {
  opj_image_cmptparm_t plane{.dx = 1, .dy = 1, .w = side, .h = side, .prec = 16, .sgnd = 1};
  opj_image_t* image = opj_image_create(1, &plane, OPJ_CLRSPC_GRAY);
  image->x1 = image->y1 = side;
  for (int at = 0; at < side * side; ++at)
    image->comps[0].data[at] = frame[2 * at] + 256 * frame[2 * at + 1];
  opj_cparameters_t parameters;
  opj_set_default_encoder_parameters(&parameters);
  parameters.numresolution = 2;
  opj_codec_t* codec = opj_create_compress(OPJ_CODEC_J2K);
  opj_stream_t* out = opj_stream_create_default_file_stream(scratch.path("j2k").c_str(), OPJ_FALSE);
  EXPECT_TRUE(opj_setup_encoder(codec, &parameters, image) &&
              opj_start_compress(codec, image, out) && opj_encode(codec, out) &&
              opj_end_compress(codec, out));
  opj_stream_destroy(out);
  opj_destroy_codec(codec);
  opj_image_destroy(image);
  return read_file(scratch.path("j2k"));
}

}  // namespace

TEST(DicomSyntaxes, GiveTheSameFramesAndRefuseEveryPrefix) {
  const Scratch scratch;
  const std::string values = random_bytes(3 * frame_bytes);
  for (const E_TransferSyntax syntax :
       {EXS_LittleEndianImplicit, EXS_BigEndianExplicit, EXS_DeflatedLittleEndianExplicit,
        EXS_RLELossless, EXS_JPEGProcess14SV1, EXS_JPEGLSLossless}) {
    SCOPED_TRACE(DcmXfer(syntax).getXferName());
    const std::string path = transcoded(scratch, frames_of(values), syntax);
    EXPECT_TRUE(holds({path}, values));
    // The last bytes of a deflated file hold no data.
    if (syntax == EXS_DeflatedLittleEndianExplicit) continue;
    EXPECT_TRUE(refuses_every_prefix(path));
  }
}

TEST(DicomSyntaxes, FindJpeg2000FramesAmongTheirFragments) {
  const Scratch scratch;
  const std::string values = random_bytes(2 * frame_bytes);
  const std::string first = jpeg_2000_of(scratch, values.substr(0, frame_bytes));
  const std::string second = jpeg_2000_of(scratch, values.substr(frame_bytes));
  DicomSample image = frames_of(values);
  image.encapsulate("1.2.840.10008.1.2.4.90", {first.substr(0, 50), first.substr(50), second});
  EXPECT_TRUE(holds({scratch.write("a.dcm", image.bytes())}, values));
  image.encapsulate("1.2.840.10008.1.2.4.90", {first});
  EXPECT_TRUE(mentions(error_reading({scratch.write("a.dcm", image.bytes())}), "holds 1 frames"));
}

TEST(DicomSyntaxes, RefuseFramesSmallerThanTheHeaderSays) {
  const Scratch scratch;
  const auto rows = [](std::uint16_t count) {
    return DicomSample::element(DicomSample::rows, "US", bytes_from(count));
  };
  for (const E_TransferSyntax syntax :
       {EXS_RLELossless, EXS_JPEGProcess14SV1, EXS_JPEGLSLossless}) {
    const std::string file =
        read_file(transcoded(scratch, frames_of(random_bytes(frame_bytes)), syntax));
    EXPECT_TRUE(mentions(
        error_reading({scratch.write("a.dcm", replaced(file, rows(side), rows(side + 1)))}),
        "cannot decode the pixels of " + scratch.path("a.dcm")));
  }
}

TEST(DicomSyntaxes, RefuseJpegWhoseDataStopsEarly) {
  const Scratch scratch;
  std::string file =
      read_file(transcoded(scratch, frames_of(random_bytes(frame_bytes)), EXS_JPEGProcess14SV1));
  file.replace(file.size() - 60, 2, "\xFF\xD9");
  EXPECT_TRUE(mentions(error_reading({scratch.write("a.dcm", file)}), "Corrupt JPEG data"));
}

}  // namespace weft::test
