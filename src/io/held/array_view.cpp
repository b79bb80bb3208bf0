#include "io/held/array_view.h"

#include <isa-l/crc64.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/error.h"
#include "core/gpu.h"
#include "io/mesh/arrays.h"
#include "io/mesh/distinct.h"

namespace weft::held {
namespace {

constexpr int most_components = 4096;
constexpr std::int64_t elements_a_task = 1 << 15;
/// Where x is not the source's fastest axis, so many of its cache lines are read side by side.
constexpr std::int64_t transposed_run = 16;

template <class Word>
void copy_words(const std::byte* from, std::int64_t from_stride, std::int64_t count, std::byte* to,
                std::int64_t to_stride) {
  for (std::int64_t i = 0; i < count; ++i)
    std::memcpy(to + i * to_stride, from + i * from_stride, sizeof(Word));
}

}  // namespace

void check_array(const HeldArray& array, std::string_view what) {
  if (array.absent()) fail_usage("{} has no array", what);
  if (array.type < Scalar::uint8 || array.type > Scalar::float64)
    fail_usage("{} has the unknown type {}", what, static_cast<int>(array.type));
  if (array.components < 1 || array.components > most_components)
    fail_usage("{} has {} components, not 1 to {}", what, array.components, most_components);
  if (!array.separate.empty() && (std::ssize(array.separate) != array.components ||
                                  std::ranges::count(array.separate, nullptr) > 0))
    fail_usage("{} has {} components, but not a separate array for each", what, array.components);
  if (array.memory != Memory::host)
    if (const std::string reason = gpu::why_unavailable(); !reason.empty())
      fail("{} is said to be in GPU memory, but {}", what, reason);
}

ArrayView::ArrayView(const HeldArray& array, const Index3& size)
    : type_(type_of(array)), size_(size) {
  const std::int64_t width = size_of(type_);
  const std::int64_t between = array.component_stride != 0 ? array.component_stride : width;
  for (int component = 0; component < array.components; ++component)
    components_.push_back(array.separate.empty()
                              ? static_cast<const std::byte*>(array.data) + component * between
                              : static_cast<const std::byte*>(array.separate[component]));
  std::int64_t usual = array.separate.empty() && between == width ? element_bytes() : width;
  for (int axis = 0; axis < 3; ++axis) {
    strides_[axis] = array.strides[axis] != 0 ? array.strides[axis] : usual;
    usual = std::abs(strides_[axis]) * size[axis];
  }
  if (array.memory != Memory::host && !whole().empty()) download(!array.separate.empty());
}

// From the first number to the last, which takes one transfer whatever the strides are.
void ArrayView::download(bool apart) {
  std::int64_t before = 0, after = size_of(type_);
  for (int axis = 0; axis < 3; ++axis)
    (strides_[axis] < 0 ? before : after) += std::abs(strides_[axis]) * (size_[axis] - 1);
  apart = apart ||
          (components_.size() > 1 && std::abs(components_[1] - components_[0]) > before + after);
  const std::size_t together = apart ? 1 : components_.size();
  for (std::size_t first = 0; first < components_.size(); first += together) {
    const std::span group = std::span(components_).subspan(first, together);
    const auto [lowest, highest] = std::ranges::minmax(group);
    Buffer<std::byte>& copy = storage_.emplace_back(highest - lowest + before + after);
    memory::copy(true, copy.data(), lowest - before, copy.size());
    for (const std::byte*& component : group)
      component = copy.data() + before + (component - lowest);
  }
}

bool ArrayView::has_whole_elements() const {
  for (std::size_t i = 1; i < components_.size(); ++i)
    if (components_[i] != components_[i - 1] + size_of(type_)) return false;
  return strides_.x == element_bytes() || size_.x == 1;
}

const std::byte* ArrayView::dense() const {
  const std::int64_t row = element_bytes() * size_.x;
  const bool fits = has_whole_elements() && (size_.y == 1 || strides_.y == row) &&
                    (size_.z == 1 || strides_.z == row * size_.y) &&
                    reinterpret_cast<std::uintptr_t>(components_[0]) % size_of(type_) == 0;
  return fits ? components_[0] : nullptr;
}

void ArrayView::copy_run(const Index3& from, std::int64_t count, std::byte* out) const {
  const std::int64_t offset = dot(from, strides_), element = element_bytes();
  if (has_whole_elements())
    return static_cast<void>(std::memcpy(out, components_[0] + offset, count * element));
  const int width = size_of(type_);
  const auto copy = width == 1   ? copy_words<std::uint8_t>
                    : width == 2 ? copy_words<std::uint16_t>
                    : width == 4 ? copy_words<std::uint32_t>
                                 : copy_words<std::uint64_t>;
  for (const std::byte* component : components_) {
    copy(component + offset, strides_.x, count, out, element);
    out += width;
  }
}

void ArrayView::copy(const Box& box, std::byte* out, const Box& layout) const {
  if (box.empty()) return;
  const Index3 size = box.size();
  const int inner = size.z > 1 && std::abs(strides_.z) < std::abs(strides_.y) ? 2 : 1;
  const int outer = 3 - inner;
  const bool transposed = size[inner] > 1 && std::abs(strides_[inner]) < std::abs(strides_.x);
  const std::int64_t run = std::min(size.x, transposed ? transposed_run : elements_a_task / 8);
  const std::int64_t runs = (size.x + run - 1) / run;
  parallel_for(size[outer] * runs * size[inner], elements_a_task / run,
               [&](std::int64_t task, std::int64_t end) {
                 for (; task < end; ++task) {
                   Index3 at = box.low;
                   at[inner] += task % size[inner];
                   at.x += task / size[inner] % runs * run;
                   at[outer] += task / size[inner] / runs;
                   copy_run(at, std::min(run, box.high.x - at.x),
                            out + layout.offset(at) * element_bytes());
                 }
               });
}

Field ArrayView::field(const Box& box) const {
  Field copied =
      make_field({.components = static_cast<int>(components_.size()), .type = type_}, box.count());
  copy(box, copied.values.data(), box);
  return copied;
}

Field ArrayView::borrowed(const Box& box) const {
  if (box != whole() || !dense() || !storage_.empty()) return field(box);
  const auto bytes = static_cast<std::size_t>(box.count() * element_bytes());
  return {{.components = static_cast<int>(components_.size()), .type = type_},
          Buffer<std::byte>::borrowing({dense(), bytes})};
}

template <class To>
Buffer<To> ArrayView::numbers(const Box& box) const {
  const Field stored = borrowed(box);
  const std::size_t width = size_of(type_);
  Buffer<To> all(stored.values.size() / width);
  parallel_for(std::ssize(all), elements_a_task, [&](std::size_t first, std::size_t end) {
    convert_values(type_, stored.values.span().subspan(first * width, (end - first) * width),
                   &all[first]);
  });
  return all;
}

template Buffer<std::uint32_t> ArrayView::numbers(const Box&) const;
template Buffer<std::int64_t> ArrayView::numbers(const Box&) const;
template Buffer<double> ArrayView::numbers(const Box&) const;

Buffer<std::uint8_t> ArrayView::flags(const Box& box, std::uint8_t flag) const {
  const Field stored = borrowed(box);
  Buffer<std::uint8_t> all(box.count());
  with_type(type_, [&]<class T>(T) {
    std::transform(stored.as<T>(), stored.as<T>() + all.size(), all.data(),
                   [flag](T value) { return value != 0 ? flag : std::uint8_t{0}; });
  });
  return all;
}

ArrayView ArrayView::converted(ValueType type) const {
  const Field stored = borrowed(whole());
  Buffer<std::byte> reals(stored.values.size() / size_of(type_) * size_of(type));
  if (type == ValueType::float32)
    convert_values(type_, stored.values.span(), reinterpret_cast<float*>(reals.data()));
  else
    convert_values(type_, stored.values.span(), reinterpret_cast<double*>(reals.data()));
  ArrayView view({reals.data(), static_cast<Scalar>(type), stored.info.components}, size_);
  view.storage_.push_back(std::move(reals));
  return view;
}

std::uint64_t ArrayView::checksum() const {
  constexpr std::size_t stretch = 256 << 10;
  const Field stored = borrowed(whole());
  const std::span bytes = stored.values.span();
  std::atomic<std::uint64_t> sum = mix_hash(components_.size(), static_cast<int>(type_));
  for_each_task((bytes.size() + stretch - 1) / stretch, [&](std::size_t task) {
    const auto* first = reinterpret_cast<const unsigned char*>(&bytes[task * stretch]);
    sum +=
        mix_hash(task, crc64_ecma_refl(0, first, std::min(stretch, bytes.size() - task * stretch)));
  });
  return mix_hash(bytes.size(), sum);
}

}  // namespace weft::held
