#pragma once

// The inner and outer loops that all volume readers share.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "io/source.h"

namespace weft {

/// Reverses each value's bytes.
void swap_bytes(std::span<std::byte> values, int value_bytes);

/// Copies `count` values of 1, 2, 4 or 8 bytes. The steps are in bytes.
void copy_values(const std::byte* from, std::int64_t from_step, std::byte* to, std::int64_t to_step,
                 std::int64_t count, int value_bytes);

/// Calls `stage(begin, end)` for parts of [0, tasks) in turn, each enough to keep all threads busy,
/// and reports progress in between.
void in_stages(std::int64_t tasks, const Progress& progress,
               const std::function<void(std::int64_t, std::int64_t)>& stage);

/// Calls `read(z)` on threads for each layer of `box`.
void for_each_layer(const Box& box, const Progress& progress,
                    const std::function<void(std::int64_t)>& read);

}  // namespace weft
