#include "io/volume/dicom/pixels.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "io/volume/header_text.h"
#include "io/volume/voxel_copy.h"

namespace weft::dicom {
namespace {

/// An empty frame compresses to almost nothing, so its size says little about what it decodes to.
constexpr std::size_t most_decoded_frame_bytes = std::size_t{1} << 29;

ValueType type_of(const DataSet& set) {
  const int bits = set.integer_or(Tag::bits_allocated, 0);
  const std::string_view kind = set.float_pixels                             ? "float"
                                : set.integer_or(Tag::signed_pixels, 0) != 0 ? "int"
                                                                             : "uint";
  const auto type = value_type_named(fmt::format("{}{}", kind, bits));
  if (!type) fail("{}: {}-bit pixels are not read", set.path, bits);
  return *type;
}

Codec codec_of(const DataSet& set) {
  const std::string_view uid = set.text(Tag::transfer_syntax);
  constexpr std::string_view root = "1.2.840.10008.1.2.";
  const std::string_view rest = uid.starts_with(root) ? uid.substr(root.size()) : "";
  if (rest == "5") return decode_run_lengths;
  if (rest == "4.50" || rest == "4.51" || rest == "4.57" || rest == "4.70") return decode_jpeg;
  if (rest == "4.80" || rest == "4.81") return decode_jpeg_ls;
  if (rest == "4.90" || rest == "4.91" || rest == "4.201" || rest == "4.202" || rest == "4.203")
    return decode_jpeg_2000;
  fail("{}: pixels compressed by transfer syntax {} are not read", set.path, excerpt(uid));
}

/// From full-range YCbCr, with the weights of ITU-R BT.601.
void convert_to_rgb(std::span<std::byte> pixels) {
  constexpr double red_weight = 0.299, blue_weight = 0.114;
  for (std::size_t at = 0; at < pixels.size(); at += 3) {
    const auto sample = [&](std::size_t index) { return std::to_integer<int>(pixels[at + index]); };
    const double red = sample(0) + 2 * (1 - red_weight) * (sample(2) - 128);
    const double blue = sample(0) + 2 * (1 - blue_weight) * (sample(1) - 128);
    const double green =
        (sample(0) - red_weight * red - blue_weight * blue) / (1 - red_weight - blue_weight);
    std::ranges::transform(std::array{red, green, blue}, &pixels[at], [](double value) {
      return static_cast<std::byte>(std::lround(std::clamp(value, 0.0, 255.0)));
    });
  }
}

}  // namespace

Image::Image(DataSet set)
    : set_(std::move(set)),
      type_(type_of(set_)),
      frames_(std::max(set_.integer_or(Tag::frames, 1), 1)),
      bits_stored_(set_.integer_or(Tag::bits_stored, 8 * size_of(type_))),
      high_bit_(set_.integer_or(Tag::high_bit, bits_stored_ - 1)) {
  const auto size = [&](Tag tag, int absent) -> std::size_t {
    return set_.integer_or(tag, absent);
  };
  shape_ = {size(Tag::columns, 0), size(Tag::rows, 0), size(Tag::samples, 1),
            static_cast<std::size_t>(size_of(type_))};
  if (shape_.pixels() == 0) fail("{}: it gives no rows or no columns", set_.path);
  if (bits_stored_ < 1 || bits_stored_ > 8 * size_of(type_))
    fail("{}: {} bits cannot be stored in {}", set_.path, bits_stored_, name_of(type_));
  if (set_.encoded_frames > 0) codec_ = codec_of(set_);
  // Codecs give the value itself, wherever the header puts it.
  if (codec_ || high_bit_ < bits_stored_ || high_bit_ >= 8 * size_of(type_))
    high_bit_ = bits_stored_ - 1;
  if (set_.text(Tag::image_type).find("MOSAIC") != std::string_view::npos)
    fail("{}: its slices are tiled into a mosaic, which is not read\n  Convert it to NIfTI.",
         set_.path);
  check_colours();
  check_size();
}

void Image::check_colours() {
  const std::string_view colours = set_.text(Tag::photometric);
  if (shape_.samples == 1 && colours != "PALETTE COLOR") return;
  luma_chroma_ = colours.starts_with("YBR_FULL");
  const bool codec_converts = codec_ == decode_jpeg_2000 && !luma_chroma_;
  const bool convertible =
      luma_chroma_ && type_ == ValueType::uint8 && (codec_ || colours == "YBR_FULL");
  if (shape_.samples != 3 || !(colours == "RGB" || codec_converts || convertible))
    fail("{}: pixels in {} with {} samples are not read", set_.path, excerpt(colours),
         shape_.samples);
  planar_ = set_.integer_or(Tag::planar, 0) == 1;
}

void Image::check_size() const {
  const std::size_t held = codec_ ? set_.encoded_frames : set_.plain_bytes / shape_.bytes();
  if (held < frames_ || (codec_ && held > frames_))
    fail("{} holds {} frames of {}x{} {}, but its header says {}", set_.path, held, shape_.columns,
         shape_.rows, name_of(type_), frames_);
  if (codec_ && shape_.bytes() > most_decoded_frame_bytes)
    fail("{}: compressed frames of {}x{} are over the limit of {} MiB", set_.path, shape_.columns,
         shape_.rows, most_decoded_frame_bytes >> 20);
  // Writers disagree on the order of the words in such a value.
  if (set_.text(Tag::transfer_syntax) == "1.2.840.10008.1.2.2" && shape_.sample_bytes > 2)
    fail("{}: big-endian {} pixels are not read", set_.path, name_of(type_));
}

std::span<const std::byte> Image::rows(DicomFile& file, std::size_t frame, std::size_t first,
                                       std::size_t end, std::vector<std::byte>& scratch) const {
  const std::size_t bytes = (end - first) * shape_.row_bytes();
  scratch.resize(codec_ ? shape_.bytes() : bytes);
  const auto values = std::span(scratch).subspan(codec_ ? first * shape_.row_bytes() : 0, bytes);
  if (codec_)
    decode(file, frame, scratch.data());
  else
    read_plain(file, frame, first, values);
  clear_unused_bits(values);
  if (luma_chroma_) convert_to_rgb(values);
  return values;
}

void Image::read_plain(DicomFile& file, std::size_t frame, std::size_t first,
                       std::span<std::byte> out) const {
  const std::size_t start = frame * shape_.bytes();
  const int step = size_of(type_);
  if (planar_) {
    std::vector<std::byte> plane(out.size() / 3);
    for (std::size_t sample = 0; sample < 3; ++sample) {
      file.read(start + (sample * shape_.bytes() + first * shape_.row_bytes()) / 3, plane);
      copy_values(plane.data(), step, &out[sample * step], 3 * step, std::ssize(plane) / step,
                  step);
    }
  } else {
    file.read(start + first * shape_.row_bytes(), out);
  }
}

void Image::decode(DicomFile& file, std::size_t frame, std::byte* out) const {
  const std::vector<std::uint8_t> stream = file.encoded_frame(frame);
  try {
    codec_(stream, {shape_, out});
  } catch (const Error& cause) {
    fail("cannot decode the pixels of {}: {}", set_.path, cause.what());
  }
}

/// Old scanners keep overlays there, and negative values need their sign extended.
void Image::clear_unused_bits(std::span<std::byte> values) const {
  const int unused = 8 * size_of(type_) - bits_stored_;
  if (unused == 0) return;
  const int above = 8 * size_of(type_) - 1 - high_bit_;
  with_type(type_, [=]<class T>(T value) {
    if constexpr (std::is_integral_v<T>) {
      for (std::size_t at = 0; at < values.size(); at += sizeof value) {
        std::memcpy(&value, &values[at], sizeof value);
        value = static_cast<T>(static_cast<T>(value << above) >> unused);
        std::memcpy(&values[at], &value, sizeof value);
      }
    }
  });
}

}  // namespace weft::dicom
