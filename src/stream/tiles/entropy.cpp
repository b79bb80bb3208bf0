#include "stream/tiles/entropy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <mutex>

#include "core/parallel.h"

namespace weft::stream::tiles {
namespace {

constexpr int symbols = 256;
constexpr int share_bits = 12;
constexpr std::uint32_t all_shares = 1U << share_bits;
// A state lies below 2^31, so that JavaScript holds it as an integer.
constexpr std::uint32_t least_state = 1U << 15;

/// Writes Elias's gamma code, highest bit first.
class NumberWriter {
 public:
  explicit NumberWriter(Bytes& out) : out_(out) {}

  void write(std::uint32_t number) {
    const std::uint64_t code = std::uint64_t{number} + 1;
    for (int bit = 2 * static_cast<int>(std::bit_width(code)) - 2; bit >= 0; --bit) {
      if (written_ % 8 == 0) out_.emplace_back();
      out_.back() |= static_cast<std::byte>((code >> bit & 1) << (7 - written_++ % 8));
    }
  }

 private:
  Bytes& out_;
  std::size_t written_ = 0;
};

/// How to push one symbol on a state, without a division.
struct Step {
  std::uint32_t reciprocal = 0;
  std::uint16_t shift = 0, first_share = 0, shares = 0;

  Step() = default;
  Step(std::uint32_t first, std::uint32_t count)
      : shift(31 + std::bit_width(count - 1)), first_share(first), shares(count) {
    reciprocal = ((std::uint64_t{1} << shift) + count - 1) / count;
  }
};

std::vector<std::uint32_t> count_tokens(std::span<const std::span<Token>> bands, int contexts) {
  std::vector<std::uint32_t> all(std::size_t{symbols} * contexts);
  std::mutex mutex;
  parallel_for(std::ssize(bands), 2, [&](std::int64_t begin, std::int64_t end) {
    std::vector<std::uint32_t> counts(all.size());
    for (const std::span<Token> band : bands.subspan(begin, end - begin))
      for (const Token token : band) ++counts[token];
    const std::scoped_lock lock(mutex);
    std::ranges::transform(all, counts, all.begin(), std::plus{});
  });
  return all;
}

/// Writes the square roots of one context's counts, which is as precisely as they are worth
/// knowing.
void write_context(const std::uint32_t* counts, NumberWriter& writer, Step* steps) {
  int length = symbols;
  while (length > 0 && counts[length - 1] == 0) --length;
  writer.write(length);
  std::array<std::uint64_t, symbols> weights{};
  std::uint64_t total = 0;
  std::uint32_t spare = all_shares;
  for (int i = 0; i < length; ++i) {
    const std::uint64_t root = std::lround(std::sqrt(counts[i]));
    writer.write(root);
    total += weights[i] = root * root;
    spare -= root > 0;
  }
  // Each symbol that occurs gets one share, and the spare ones go by weight.
  std::uint64_t sum = 0;
  std::uint32_t first = 0, seen = 0;
  for (int i = 0; i < length; ++i) {
    if (weights[i] == 0) continue;
    sum += weights[i];
    const std::uint32_t end = ++seen + sum * spare / total;
    steps[i] = Step(first, end - first);
    first = end;
  }
}

struct Stream {
  std::array<std::uint32_t, 2> states;
  std::span<const Token> words;
};

/// Two states take turns, so that a CPU can work on both at once. A token yields at most one word,
/// so the words can take the place of the tokens.
Stream code_band(std::span<Token> band, const Step* steps) {
  std::uint32_t state = least_state, other = least_state;
  Token* const end = band.data() + band.size();
  Token* word = end;
  for (const Token* token = end; token != band.data();) {
    const Step& step = steps[*--token];
    const bool full = state >> (31 - share_bits) >= step.shares;
    word[-1] = static_cast<Token>(state);
    word -= full;
    state >>= 16 * full;
    const auto quotient =
        static_cast<std::uint32_t>(std::uint64_t{state} * step.reciprocal >> step.shift);
    state += step.first_share + quotient * (all_shares - step.shares);
    std::swap(state, other);
  }
  return {{other, state}, {word, end}};
}

}  // namespace

void append_coded(std::span<const std::span<Token>> bands, int contexts, Bytes& out) {
  const std::vector<std::uint32_t> counts = count_tokens(bands, contexts);
  std::vector<Step> steps(counts.size());
  NumberWriter writer(out);
  for (std::size_t first = 0; first < counts.size(); first += symbols)
    write_context(&counts[first], writer, &steps[first]);

  std::vector<Stream> streams(bands.size());
  parallel_for(std::ssize(bands), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) streams[i] = code_band(bands[i], steps.data());
  });
  for (const Stream& stream : streams) {
    append(stream.states, out);
    const auto words = std::as_bytes(stream.words);
    out.insert(out.end(), words.begin(), words.end());
  }
}

}  // namespace weft::stream::tiles
