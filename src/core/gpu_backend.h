#pragma once

// What CUDA, its simulation or its absence provides besides core/gpu.h, for the rest of core/.
// Streams and events belong to the calling thread's GPU.

#include <optional>

#include "core/gpu.h"

struct CUevent_st;

namespace weft::gpu::backend {

/// The calling thread's GPU, if it has used one. Starts nothing.
[[nodiscard]] std::optional<int> in_use() noexcept;

/// Its work is also ordered with that of the default stream, which other libraries use.
[[nodiscard]] Stream new_stream();
/// For copies, which are ordered by events alone.
[[nodiscard]] Stream new_copy_stream();
/// Waits for its work. A failure is met again by the next call that can throw.
void drain(Stream stream) noexcept;

/// In the stream's order. Null if the GPU has no room.
[[nodiscard]] void* allocate(Stream stream, std::size_t bytes);
void release(Stream stream, void* memory) noexcept;
/// Returns released memory to the driver, for other programs.
void trim(int gpu) noexcept;

/// Host memory that kernels can use as if it were the GPU's.
[[nodiscard]] void* allocate_mapped(std::size_t bytes);
void release_mapped(void* memory) noexcept;

using Event = CUevent_st*;
[[nodiscard]] Event new_event();
void delete_event(Event event) noexcept;
/// From now on it stands for the work that `stream` has been given so far.
void record(Event event, Stream stream);
void await(Event event);
/// Later work of `stream` waits for the event. The host does not.
void hold_back(Stream stream, Event event);

/// Between the GPU and pinned memory. Returns at once.
void start_copy(Stream stream, void* to, const void* from, std::size_t bytes);

}  // namespace weft::gpu::backend
