#pragma once

#include <cstddef>

#include "core/parallel.h"

namespace weft {

/// Calls `body(i)` on threads for each i below `count`. Each call should be worth a thread.
template <class Body>
void for_each_task(std::size_t count, const Body& body) {
  parallel_for(static_cast<std::int64_t>(count), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

}  // namespace weft
