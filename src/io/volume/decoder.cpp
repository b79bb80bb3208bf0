#include "io/volume/decoder.h"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <new>

#include "core/error.h"
#include "io/volume/header_text.h"

namespace weft {
namespace {

/// The libraries count bytes in 32 bits.
constexpr std::size_t most_bytes_a_call = 1 << 30;

/// The next bytes of a file.
class Window {
 public:
  Window(const InputFile& file, std::uint64_t offset) : file_(file), offset_(offset) {}

  [[nodiscard]] const std::string& path() const { return file_.path(); }

  /// At least `margin` bytes, unless the file ends sooner.
  std::string_view ahead() {
    if (unread_.size() < margin && offset_ + unread_.size() < file_.size()) {
      buffer_.resize(std::min<std::uint64_t>(capacity, file_.size() - offset_));
      file_.read(offset_, std::as_writable_bytes(std::span(buffer_)));
      unread_ = buffer_;
    }
    return unread_;
  }

  void consume(std::size_t bytes) {
    unread_.remove_prefix(bytes);
    offset_ += bytes;
  }

  [[noreturn]] void fail_cut() const {
    fail("{} is cut short: its compressed data stops after {} bytes", path(), file_.size());
  }

 private:
  static constexpr std::size_t capacity = 256 << 10;
  static constexpr std::size_t margin = 8 << 10;  // keeps a gzip header or a number in one piece

  const InputFile& file_;
  std::uint64_t offset_;
  std::string buffer_;
  std::string_view unread_;
};

class Inflater : public Decoder {
 public:
  Inflater(const InputFile& file, std::uint64_t offset) : input_(file, offset) { start(); }

  std::size_t read(std::span<std::byte> out) override {
    std::size_t done = 0;
    while (done < out.size()) {
      if (state_.block_state == ISAL_BLOCK_FINISH) {
        if (!at_gzip_member()) break;
        start();
      }
      done += inflate_some(out.subspan(done));
    }
    return done;
  }

 private:
  bool at_gzip_member() { return input_.ahead().starts_with("\x1F\x8B"); }

  void start() {
    isal_inflate_init(&state_);
    state_.crc_flag = at_gzip_member() ? ISAL_GZIP : ISAL_ZLIB;
  }

  std::size_t inflate_some(std::span<std::byte> out) {
    const std::string_view in = input_.ahead();
    const std::size_t room = std::min(out.size(), most_bytes_a_call);
    state_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(in.data()));
    state_.avail_in = in.size();
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = room;
    const int status = isal_inflate(&state_);
    if (status == ISAL_INCORRECT_CHECKSUM)
      fail("{} is damaged: its compressed data fails the checksum", input_.path());
    if (status != ISAL_DECOMP_OK)
      fail("{} is damaged: its data is not a valid gzip or zlib stream", input_.path());
    input_.consume(in.size() - state_.avail_in);
    const bool stuck = state_.avail_in == in.size() && state_.avail_out == room;
    if (stuck && state_.block_state != ISAL_BLOCK_FINISH) input_.fail_cut();
    return room - state_.avail_out;
  }

  Window input_;
  inflate_state state_{};
};

class Bunzipper : public Decoder {
 public:
  Bunzipper(const InputFile& file, std::uint64_t offset) : input_(file, offset) { start(); }
  Bunzipper(const Bunzipper&) = delete;
  Bunzipper& operator=(const Bunzipper&) = delete;
  ~Bunzipper() override { BZ2_bzDecompressEnd(&stream_); }

  std::size_t read(std::span<std::byte> out) override {
    std::size_t done = 0;
    while (done < out.size()) {
      if (ended_) {
        if (!input_.ahead().starts_with("BZh")) break;
        BZ2_bzDecompressEnd(&stream_);
        start();
      }
      done += decompress_some(out.subspan(done));
    }
    return done;
  }

 private:
  void start() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    ended_ = false;
  }

  std::size_t decompress_some(std::span<std::byte> out) {
    const std::string_view in = input_.ahead();
    const std::size_t room = std::min(out.size(), most_bytes_a_call);
    stream_.next_in = const_cast<char*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<char*>(out.data());
    stream_.avail_out = room;
    const int status = BZ2_bzDecompress(&stream_);
    ended_ = status == BZ_STREAM_END;
    if (!ended_ && status != BZ_OK)
      fail("{} is damaged: its data is not a valid bzip2 stream", input_.path());
    input_.consume(in.size() - stream_.avail_in);
    if (!ended_ && in.empty() && stream_.avail_out == room) input_.fail_cut();
    return room - stream_.avail_out;
  }

  Window input_;
  bz_stream stream_{};
  bool ended_ = false;
};

template <class T>
class TextValues : public Decoder {
 public:
  TextValues(const InputFile& file, std::uint64_t offset, ValueType type)
      : input_(file, offset), type_(type) {}

  std::size_t read(std::span<std::byte> out) override {
    std::size_t done = 0;
    for (; done + sizeof(T) <= out.size(); done += sizeof(T)) {
      const std::string_view word = next_word();
      if (word.empty()) break;
      const T value = value_of(word);
      std::memcpy(&out[done], &value, sizeof(T));
    }
    return done;
  }

 private:
  static bool separates(char c) { return c == ' ' || c == ',' || (c >= '\t' && c <= '\r'); }

  std::string_view next_word() {
    std::string_view text = input_.ahead();
    for (; !text.empty() && separates(text.front()); text = input_.ahead()) input_.consume(1);
    const std::size_t length = std::ranges::find_if(text, separates) - text.begin();
    input_.consume(length);
    return text.substr(0, length);
  }

  [[nodiscard]] T value_of(std::string_view word) const {
    if (const auto value = number_in<T>(word)) return *value;
    // Such as "3.0" for an integer, or "1e-60" for a float.
    const double wide = number_in<double>(word).value_or(std::nan(""));
    const bool fits = wide >= static_cast<double>(std::numeric_limits<T>::lowest()) &&
                      wide < static_cast<double>(std::numeric_limits<T>::max()) + 1;
    if (fits && (std::is_floating_point_v<T> || wide == std::floor(wide)))
      return static_cast<T>(wide);
    fail("{}: {} among the data is not a {} value", input_.path(), excerpt(word), name_of(type_));
  }

  Window input_;
  ValueType type_;
};

}  // namespace

std::unique_ptr<Decoder> decoder_for(const InputFile& file, std::uint64_t offset, Encoding encoding,
                                     ValueType type) {
  if (encoding == Encoding::deflate) return std::make_unique<Inflater>(file, offset);
  if (encoding == Encoding::bzip2) return std::make_unique<Bunzipper>(file, offset);
  return with_type(type, [&]<class T>(T) -> std::unique_ptr<Decoder> {
    return std::make_unique<TextValues<T>>(file, offset, type);
  });
}

}  // namespace weft
