#pragma once

namespace weft {

/// How many GPUs this process may use; throws if none. To drive several from one process, give a
/// Renderer to each rank of run_on_threads().
[[nodiscard]] int visible_gpus();

}  // namespace weft
