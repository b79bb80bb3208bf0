#include "io/volume/dicom/dicom_file.h"

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfcache.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcuid.h>

#include <algorithm>

#include "core/error.h"
#include "io/volume/dicom/toolkit.h"
#include "io/volume/header_text.h"
#include "io/volume/slice_files.h"

namespace weft::dicom {
namespace {

/// Longer values are read when they are asked for.
constexpr Uint32 most_bytes_loaded = 256;

bool is_kept(Tag tag) {
  using enum Tag;
  constexpr Tag kept[]{media_class,
                       transfer_syntax,
                       image_type,
                       storage_class,
                       instance_uid,
                       series_description,
                       slice_thickness,
                       spacing_between_slices,
                       imager_pixel_spacing,
                       series_uid,
                       series_number,
                       instance_number,
                       position,
                       orientation,
                       temporal_position,
                       slice_location,
                       samples,
                       photometric,
                       planar,
                       frames,
                       rows,
                       columns,
                       pixel_spacing,
                       bits_allocated,
                       bits_stored,
                       high_bit,
                       signed_pixels,
                       intercept,
                       slope,
                       frame_offsets,
                       dose_scaling};
  return std::ranges::count(kept, tag) > 0;
}

/// The elements of an item, or the items of a sequence.
template <class Child>
std::vector<Child*> children_of(DcmObject& parent) {
  std::vector<Child*> children;
  for (DcmObject* child = nullptr; (child = parent.nextInContainer(child)) != nullptr;)
    if (auto* wanted = dynamic_cast<Child*>(child)) children.push_back(wanted);
  return children;
}

/// Other sequences, such as an icon's, have attributes of the same names for other images.
bool describes_frames(const DcmTagKey& key) {
  return key == DCM_SharedFunctionalGroupsSequence || key == DCM_PlanePositionSequence ||
         key == DCM_PlaneOrientationSequence || key == DCM_PixelMeasuresSequence ||
         key == DCM_PixelValueTransformationSequence || key == DCM_DetectorInformationSequence;
}

void collect(DcmItem& item, Attributes& into) {
  for (DcmElement* element : children_of<DcmElement>(item)) {
    const auto tag = static_cast<Tag>(std::uint32_t{element->getGTag()} << 16 | element->getETag());
    OFString value;
    if (describes_frames(element->getTag()))
      for (DcmItem* inner : children_of<DcmItem>(*element)) collect(*inner, into);
    else if (is_kept(tag) && element->getOFStringArray(value).good() && !value.empty())
      into[tag] = trimmed(value.c_str());
  }
}

/// Reports, plans and the like have no pixels; an image without them was cut between elements.
bool needs_pixels(const DataSet& set) {
  const std::string uid(set.text(Tag::storage_class));
  return uid.empty() ? set.text(Tag::media_class) != UID_MediaStorageDirectoryStorage
                     : dcmIsImageStorageSOPClassUID(uid.c_str());
}

}  // namespace

struct DicomFile::Parsed {
  DcmFileFormat file;
  DcmFileCache cache;
  DcmElement* pixels = nullptr;
  std::vector<std::vector<DcmPixelItem*>> frames;  // the fragments of each, if compressed

  void read(const std::string& path, DcmElement& element, std::size_t offset,
            std::span<std::byte> out) {
    const ToolkitLog log;
    const OFCondition status = element.getPartialValue(out.data(), offset, out.size(), &cache);
    if (status.bad()) fail("cannot read the pixels of {}: {}", path, status.text());
  }

  /// The table of frames is often empty, so a frame is known by how its stream starts.
  void find_frames(const std::string& path, DcmPixelData& data) {
    E_TransferSyntax syntax = EXS_Unknown;
    const DcmRepresentationParameter* parameter = nullptr;
    DcmPixelSequence* sequence = nullptr;
    data.getOriginalRepresentationKey(syntax, parameter);
    if (data.getEncapsulatedRepresentation(syntax, parameter, sequence).bad()) return;
    pixels = nullptr;
    const std::vector<DcmPixelItem*> items = children_of<DcmPixelItem>(*sequence);
    Sint32 stated = 1;
    const bool several =
        file.getDataset()->findAndGetSint32(DCM_NumberOfFrames, stated).good() && stated > 1;
    for (std::size_t index = 1; index < items.size(); ++index) {
      if (index == 1 ||
          (several && (stated == std::ssize(items) - 1 || starts_stream(path, *items[index]))))
        frames.emplace_back();
      frames.back().push_back(items[index]);
    }
  }

  bool starts_stream(const std::string& path, DcmPixelItem& item) {
    std::string start(std::min<std::size_t>(item.getLength(), 4), '\0');
    read(path, item, 0, std::as_writable_bytes(std::span(start)));
    return start.starts_with("\xFF\xD8\xFF") || start == "\xFF\x4F\xFF\x51";
  }
};

DicomFile::DicomFile(std::string path) : path_(std::move(path)), parsed_(new Parsed) {
  if (InputFile(path_).size() == 0) fail("{} is empty", path_);
  if (!starts_like_dicom(path_)) fail("{} is not a DICOM file", path_);
  try {
    const ToolkitLog log;
    log.check(parsed_->file.loadFile(path_.c_str(), EXS_Unknown, EGL_noChange, most_bytes_loaded));
  } catch (const Error& cause) {
    fail("{} is cut short or damaged: {}", path_, cause.what());
  }
  for (const DcmTagKey& key : {DCM_PixelData, DCM_FloatPixelData, DCM_DoubleFloatPixelData})
    if (parsed_->file.getDataset()->findAndGetElement(key, parsed_->pixels).good()) break;
  if (auto* data = dynamic_cast<DcmPixelData*>(parsed_->pixels)) parsed_->find_frames(path_, *data);
}

DicomFile::~DicomFile() = default;

DataSet DicomFile::data_set() const {
  DataSet set{path_};
  DcmDataset& items = *parsed_->file.getDataset();
  collect(*parsed_->file.getMetaInfo(), set.attributes);
  collect(items, set.attributes);
  if (DcmElement* groups = nullptr;
      items.findAndGetElement(DCM_PerFrameFunctionalGroupsSequence, groups).good())
    for (DcmItem* frame : children_of<DcmItem>(*groups))
      collect(*frame, set.per_frame.emplace_back());
  set.encoded_frames = parsed_->frames.size();
  if (DcmElement* pixels = parsed_->pixels) {
    set.plain_bytes = pixels->getLengthField();
    set.float_pixels = pixels->getTag() != DCM_PixelData;
  }
  if (!set.has_pixels() && needs_pixels(set))
    fail("{} is cut short: it ends before its pixels", path_);
  return set;
}

void DicomFile::read(std::size_t offset, std::span<std::byte> out) {
  if (!parsed_->pixels) fail("{} changed while it was being read", path_);
  parsed_->read(path_, *parsed_->pixels, offset, out);
}

std::vector<std::uint8_t> DicomFile::encoded_frame(std::size_t frame) {
  if (frame >= parsed_->frames.size()) fail("{} changed while it was being read", path_);
  std::vector<std::uint8_t> stream;
  for (DcmPixelItem* fragment : parsed_->frames[frame]) {
    const std::size_t bytes = fragment->getLength();
    stream.resize(stream.size() + bytes);
    parsed_->read(path_, *fragment, 0, std::as_writable_bytes(std::span(stream).last(bytes)));
  }
  return stream;
}

}  // namespace weft::dicom
