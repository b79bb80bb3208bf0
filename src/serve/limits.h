#pragma once

#include <cstddef>
#include <cstdint>

/// What a client may ask of the server. docs/serve.md lists them.
namespace weft::serve::limits {

inline constexpr std::size_t clients = 64;
/// Those who only watch cannot take the last places.
inline constexpr std::size_t clients_to_admit_watchers = 60;
inline constexpr std::size_t message_bytes = std::size_t{1} << 20;
inline constexpr int view_side = 8192;
inline constexpr std::int64_t view_pixels = std::int64_t{7680} * 4320;
/// Of a wall: its streams, and the windows that show them, which do not count as clients.
inline constexpr std::size_t screens = 128, screen_windows = 2 * screens;
/// What browsers' canvases take.
inline constexpr int screen_side = 16384;
inline constexpr std::int64_t screen_pixels = 2 * view_pixels;
inline constexpr int picture_side = 16384;
inline constexpr std::int64_t picture_pixels = std::int64_t{1} << 27;
inline constexpr std::int64_t picture_samples = 4 * picture_pixels;
inline constexpr int probe_count = 10'000;
inline constexpr std::size_t probe_fields = 64;
inline constexpr int histogram_bins = 4096;
inline constexpr std::size_t name_bytes = 100;
inline constexpr int open_requests = 256;
inline constexpr int open_pictures = 2;
/// Of a client's messages that wait to be handled.
inline constexpr std::size_t backlog_bytes = std::size_t{16} << 20;
/// Of messages to a client that wait behind the one being sent.
inline constexpr std::size_t unsent_bytes = std::size_t{64} << 20;

}  // namespace weft::serve::limits
