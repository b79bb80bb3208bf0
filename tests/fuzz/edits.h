#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace weft::test {

/// Files' names and bytes.
using NamedSamples = std::vector<std::pair<std::string, std::string>>;

/// The first byte of `input` picks a sample. The rest either replaces it, or lists edits to it as
/// two bytes of position and one of value, which gets past a format's first checks at once.
inline NamedSamples::value_type edited_sample(const NamedSamples& samples,
                                              std::span<const std::uint8_t> input) {
  auto [name, bytes] = samples[input[0] / 2 % samples.size()];
  if (input[0] % 2 == 0) return {name, {input.begin() + 1, input.end()}};
  for (std::size_t at = 1; at + 3 <= input.size(); at += 3)
    bytes[(input[at] | input[at + 1] << 8) % bytes.size()] = static_cast<char>(input[at + 2]);
  return {name, bytes};
}

}  // namespace weft::test
