#include <algorithm>
#include <filesystem>

#include "core/error.h"
#include "core/parallel.h"
#include "io/plugin.h"
#include "io/volume/tiff/slice_sequence.h"
#include "io/volume/tiff/stack_notes.h"
#include "io/volume/voxel_copy.h"

namespace weft {
namespace {

struct Page {
  std::size_t file = 0;
  std::uint64_t place = 0;
};

/// Pages of one shape, and how they count through z, channels and time.
struct PageStack {
  std::vector<std::string> files;
  std::vector<Page> pages;
  PageShape shape;
  StoredArray order;  // of one byte a page, so that its strides count pages
};

class TiffSource : public VolumeSource {
 public:
  TiffSource(PageStack stack, const ArrayMeaning& meaning) : stack_(std::move(stack)) {
    const PageShape& shape = stack_.shape;
    header_ = header_of({{{ArrayAxis::component, shape.samples * channels()},
                          {ArrayAxis::x, shape.width},
                          {ArrayAxis::y, shape.height},
                          {ArrayAxis::z, stack_.order.size(ArrayAxis::z)},
                          {ArrayAxis::time, stack_.order.size(ArrayAxis::time)}},
                         shape.type},
                        meaning, stack_.files[0]);
    header_.has_separate_planes = true;
  }

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }

  void read(std::size_t /*field*/, std::size_t time, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    const std::size_t layer_bytes = out.size() / box.size().z;
    std::vector<std::unique_ptr<TiffFile>> open(thread_count());
    for_each_layer(box, progress, [&](std::int64_t z) {
      read_layer(z, static_cast<std::int64_t>(time), box, &out[(z - box.low.z) * layer_bytes],
                 open[thread_slot()]);
    });
  }

 private:
  [[nodiscard]] std::int64_t channels() const { return stack_.order.size(ArrayAxis::component); }

  void read_layer(std::int64_t z, std::int64_t time, const Box& box, std::byte* out,
                  std::unique_ptr<TiffFile>& file) const {
    const StoredArray& order = stack_.order;
    const auto voxel_bytes = static_cast<std::int64_t>(header_.fields[0].bytes_per_element());
    for (std::int64_t channel = 0; channel < channels(); ++channel) {
      const Page& page =
          stack_.pages[z * order.stride(ArrayAxis::z) + time * order.stride(ArrayAxis::time) +
                       channel * order.stride(ArrayAxis::component)];
      const std::string& path = stack_.files[page.file];
      if (!file || file->path() != path) file = std::make_unique<TiffFile>(path);
      file->turn_to(page.place);
      if (file->shape() != stack_.shape) fail("{} changed while it was being read", path);
      file->read(
          box, {out + channel * voxel_bytes / channels(), voxel_bytes, box.size().x * voxel_bytes});
    }
  }

  PageStack stack_;
  VolumeHeader header_;
};

void check_same(const std::string& name, const PageShape& shape, const std::string& first_name,
                const PageShape& first) {
  const auto text = [](const PageShape& of) {
    return fmt::format("{}x{}{} {}", of.width, of.height,
                       of.samples > 1 ? fmt::format("x{}", of.samples) : "", name_of(of.type));
  };
  if (shape != first)
    fail("{} is {}, but {} is {}\n  The slices of a volume must be alike.", name, text(shape),
         first_name, text(first));
}

/// Up to `most` pages from the current one on, without thumbnails.
std::vector<Page> pages_of(TiffFile& file, std::int64_t most) {
  const PageShape first = file.shape();
  std::vector<Page> pages{{0, file.page()}};
  while (std::ssize(pages) < most && file.next_page()) {
    if (file.is_thumbnail()) continue;
    check_same(fmt::format("page {} of {}", pages.size() + 1, file.path()), file.shape(), "page 1",
               first);
    pages.push_back({0, file.page()});
  }
  return pages;
}

ArrayMeaning meaning_of(const StackNotes& notes) {
  ArrayMeaning meaning = notes.meaning;
  meaning.to_world.axes.z.z = notes.depth.value_or(meaning.to_world.axes.x.x);
  return meaning;
}

/// Beyond 4 GB, ImageJ describes one page and lets the pixels of the others follow its own.
Source open_run_on(const TiffFile& file, std::int64_t offset, const StackNotes& notes) {
  const PageShape shape = file.shape();
  StoredArray array{{{ArrayAxis::component, shape.samples},
                     {ArrayAxis::x, shape.width},
                     {ArrayAxis::y, shape.height}},
                    shape.type,
                    file.big_endian()};
  if (shape.samples == 1) array.axes.erase(array.axes.begin());
  for (const ArrayAxis& axis : notes.page_axes) {
    if (axis.size > 1 && array.size(axis.role) > 1)
      fail("{}: channels of RGB pixels are not read from a stack over 4 GB", file.path());
    if (axis.size > 1) array.axes.push_back(axis);
  }
  array.pieces = {{file.path(), offset}};
  array.has_trailer = true;
  return open_array(file.path(), std::move(array), meaning_of(notes));
}

Source open_pages(const std::string& path) {
  TiffFile file(path);
  const StackNotes notes = notes_of(file);
  PageStack stack{{path}, {}, file.shape(), {notes.page_axes}};
  const std::int64_t described = stack.order.checked_bytes(path);
  if (const auto offset = file.plain_pixels();
      notes.imagej && offset && described > 1 && !file.has_next_page())
    return open_run_on(file, *offset, notes);

  stack.pages = pages_of(file, notes.page_axes.empty() ? INT64_MAX : described);
  if (notes.page_axes.empty()) stack.order.axes = {{ArrayAxis::z, std::ssize(stack.pages)}};
  if (std::ssize(stack.pages) < described)
    fail(
        "{} holds {} pages, but its description has {}\n  It is cut short, or one of several "
        "files.",
        path, stack.pages.size(), described);
  return std::make_unique<TiffSource>(std::move(stack), meaning_of(notes));
}

Source open_slices(const std::string& folder, std::vector<std::string> files) {
  const TiffFile first(files[0]);
  const StackNotes notes = notes_of(first);
  const StoredArray described{notes.page_axes};
  if (!notes.imagej &&
      (described.size(ArrayAxis::component) > 1 || described.size(ArrayAxis::time) > 1))
    fail("{}: channels or time steps spread over several files are not read", folder);

  const std::int64_t count = std::ssize(files);
  PageStack stack{
      std::move(files), std::vector<Page>(count), first.shape(), {{{ArrayAxis::z, count}}}};
  parallel_for(count, 16, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) {
      TiffFile file(stack.files[index]);
      check_same(file.path(), file.shape(), first.path(), stack.shape);
      stack.pages[index] = {static_cast<std::size_t>(index), file.page()};
      if (pages_of(file, 2).size() > 1)
        fail("{} holds whole stacks, not slices\n  Name one of them, such as {}.", folder,
             file.path());
    }
  });
  return std::make_unique<TiffSource>(std::move(stack), meaning_of(notes));
}

Source open_tiff(const DataSpec& spec) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(spec.path, ignored)) return open_pages(spec.path);
  std::vector<std::string> files = slice_sequence(spec);
  return files.size() == 1 ? open_pages(files[0]) : open_slices(spec.path, std::move(files));
}

}  // namespace
}  // namespace weft

void weft_open_source(const weft::DataSpec& spec, weft::Source& source) {
  source = weft::open_tiff(spec);
}
