#include "io/volume/dicom/codecs.h"

#include <charls/charls.h>
#include <dcmtk/dcmjpeg/djcparam.h>
#include <dcmtk/dcmjpeg/djdijg12.h>
#include <dcmtk/dcmjpeg/djdijg16.h>
#include <dcmtk/dcmjpeg/djdijg8.h>
#include <openjpeg.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "core/error.h"
#include "io/volume/dicom/toolkit.h"
#include "io/volume/header_text.h"

namespace weft::dicom {
namespace {

/// One byte of one sample of all pixels, in runs of repeated and of literal bytes.
void unpack_segment(Bytes runs, std::byte* to, std::size_t step, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    if (runs.empty()) fail("a run-length segment ends early");
    const int code = runs[0];
    const std::size_t length = code < 128 ? code + 1 : code == 128 ? 0 : 257 - code;
    const std::size_t stored = code < 128 ? length : code == 128 ? 0 : 1;
    if (runs.size() <= stored) fail("a run-length segment ends early");
    for (std::size_t index = 0; index < length && done < count; ++index)
      to[done++ * step] = static_cast<std::byte>(runs[code < 128 ? 1 + index : 1]);
    runs = runs.subspan(1 + stored);
  }
}

/// Checks the stream's frame header, as DCMTK passes frames that are too small. Returns its bits.
int expect_jpeg(Bytes stream, const Frame& frame) {
  const auto word = [&](std::size_t at) { return stream[at] << 8 | stream[at + 1]; };
  for (std::size_t at = 2; at + 9 < stream.size() && stream[at] == 0xFF;) {
    const int marker = stream[at + 1];
    if (marker >= 0xC0 && marker <= 0xC3) {
      frame.expect(word(at + 7), word(at + 5), stream[at + 9], stream[at + 4]);
      return stream[at + 4];
    }
    at += marker == 0xFF ? 1 : 2 + word(at + 2);
  }
  fail("they are not valid JPEG");
}

template <class Decoder, class Sample>
void decode_jpeg_with(Bytes stream, const Frame& frame) {
  const DJCodecParameter parameters(ECC_lossyYCbCr, EDC_never, EUC_never, EPC_default);
  Decoder decoder(parameters, false);
  std::vector<Sample> samples(frame.pixels() * frame.samples);
  const ToolkitLog log;
  log.check(decoder.init());
  log.check(decoder.decode(const_cast<Uint8*>(stream.data()), stream.size(),
                           reinterpret_cast<Uint8*>(samples.data()),
                           samples.size() * sizeof(Sample), false));
  // The decoder only warns, and makes up what is lost. Spare bytes do no harm.
  for (const std::string& warning : log.lines())
    if (warning.starts_with("Corrupt") && warning.find("extraneous") == std::string::npos)
      fail("{}", warning);
  for (std::size_t index = 0; index < samples.size(); ++index) frame.put(index, samples[index]);
}

struct MemoryStream {
  Bytes bytes;
  std::size_t at = 0;

  static OPJ_SIZE_T read(void* out, OPJ_SIZE_T count, void* self) {
    auto& stream = *static_cast<MemoryStream*>(self);
    if (stream.at >= stream.bytes.size()) return static_cast<OPJ_SIZE_T>(-1);
    count = std::min(count, stream.bytes.size() - stream.at);
    std::memcpy(out, &stream.bytes[stream.at], count);
    stream.at += count;
    return count;
  }
  static OPJ_OFF_T skip(OPJ_OFF_T count, void* self) {
    static_cast<MemoryStream*>(self)->at += count;
    return count;
  }
  static OPJ_BOOL seek(OPJ_OFF_T to, void* self) {
    static_cast<MemoryStream*>(self)->at = to;
    return OPJ_TRUE;
  }
};

template <class T, class Release>
auto owned(T* pointer, Release release) {
  return std::unique_ptr<T, Release>(pointer, release);
}

void expect_image(const opj_image_t& image, const Frame& frame) {
  frame.expect(image.x1 - image.x0, image.y1 - image.y0, image.numcomps, 1);
  for (const opj_image_comp_t& plane : std::span(image.comps, image.numcomps))
    frame.expect(plane.w, plane.h, image.numcomps, plane.prec);
}

}  // namespace

void Frame::expect(std::size_t their_columns, std::size_t their_rows, std::size_t their_samples,
                   std::size_t their_bits) const {
  if (their_columns != columns || their_rows != rows || their_samples != samples)
    fail("they are {}x{}x{}, but the header says {}x{}x{}", their_columns, their_rows,
         their_samples, columns, rows, samples);
  if (their_bits > 8 * sample_bytes || sample_bytes > 4)
    fail("they have {} bits, but the header says {}", their_bits, 8 * sample_bytes);
}

void decode_run_lengths(Bytes stream, const Frame& frame) {
  std::uint32_t header[16]{};  // the number of segments, then where each starts
  if (stream.size() < sizeof header) fail("the run-length header ends early");
  std::memcpy(header, stream.data(), sizeof header);
  const std::size_t segments = frame.samples * frame.sample_bytes;
  if (header[0] != segments || segments >= std::size(header))
    fail("they have {} run-length segments, not {}", header[0], segments);
  for (std::size_t segment = 0; segment < segments; ++segment) {
    const std::size_t begin = header[1 + segment];
    const std::size_t end = segment + 1 < segments ? header[2 + segment] : stream.size();
    if (begin > end || end > stream.size()) fail("a run-length segment lies outside its frame");
    // A sample's most significant byte comes first.
    const std::size_t byte = segment % frame.sample_bytes;
    unpack_segment(stream.subspan(begin, end - begin),
                   frame.data + (segment - byte) + (frame.sample_bytes - 1 - byte), segments,
                   frame.pixels());
  }
}

void decode_jpeg(Bytes stream, const Frame& frame) {
  const int bits = expect_jpeg(stream, frame);
  if (bits <= 8) return decode_jpeg_with<DJDecompressIJG8Bit, Uint8>(stream, frame);
  if (bits <= 12) return decode_jpeg_with<DJDecompressIJG12Bit, Uint16>(stream, frame);
  decode_jpeg_with<DJDecompressIJG16Bit, Uint16>(stream, frame);
}

void decode_jpeg_ls(Bytes stream, const Frame& frame) try {
  const charls::jpegls_decoder decoder(stream.data(), stream.size());
  const charls::frame_info info = decoder.frame_info();
  frame.expect(info.width, info.height, info.component_count, info.bits_per_sample);
  std::vector<std::uint8_t> decoded(decoder.destination_size());
  decoder.decode(decoded);
  const bool planar = decoder.interleave_mode() == charls::interleave_mode::none;
  for (std::size_t sample = 0; sample < frame.samples; ++sample) {
    for (std::size_t pixel = 0; pixel < frame.pixels(); ++pixel) {
      const std::size_t to = pixel * frame.samples + sample;
      const std::size_t from = planar ? sample * frame.pixels() + pixel : to;
      frame.put(to, info.bits_per_sample > 8 ? decoded[2 * from] | decoded[2 * from + 1] << 8
                                             : decoded[from]);
    }
  }
} catch (const charls::jpegls_error& error) {
  fail("{}", error.what());
}

void decode_jpeg_2000(Bytes stream, const Frame& frame) {
  const bool boxed = !stream.empty() && stream[0] == 0;  // a whole JP2 file, against the standard
  const auto codec =
      owned(opj_create_decompress(boxed ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K), opj_destroy_codec);
  std::string cause;
  opj_set_error_handler(
      codec.get(),
      [](const char* text, void* first) {
        if (auto& kept = *static_cast<std::string*>(first); kept.empty()) kept = trimmed(text);
      },
      &cause);
  const auto check = [&](bool done) {
    if (!done) fail("{}", cause.empty() ? "they are not valid JPEG 2000" : cause);
  };
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  check(opj_setup_decoder(codec.get(), &parameters));

  MemoryStream memory{stream};
  const auto input = owned(opj_stream_default_create(OPJ_TRUE), opj_stream_destroy);
  opj_stream_set_user_data(input.get(), &memory, nullptr);
  opj_stream_set_user_data_length(input.get(), stream.size());
  opj_stream_set_read_function(input.get(), MemoryStream::read);
  opj_stream_set_skip_function(input.get(), MemoryStream::skip);
  opj_stream_set_seek_function(input.get(), MemoryStream::seek);

  opj_image_t* described = nullptr;
  const bool has_header = opj_read_header(input.get(), codec.get(), &described);
  const auto image = owned(described, opj_image_destroy);
  check(has_header);
  expect_image(*image, frame);
  check(opj_decode(codec.get(), input.get(), image.get()));
  expect_image(*image, frame);  // a palette adds components
  for (std::size_t sample = 0; sample < frame.samples; ++sample) {
    const std::int32_t* plane = image->comps[sample].data;
    check(plane != nullptr);
    for (std::size_t pixel = 0; pixel < frame.pixels(); ++pixel)
      frame.put(pixel * frame.samples + sample, plane[pixel]);
  }
}

}  // namespace weft::dicom
