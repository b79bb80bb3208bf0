#include "core/fresh_memory.h"

#include <sys/mman.h>

#include <chrono>

#include "core/parallel.h"

namespace weft {

void FreshMemory::choose_pages(std::span<std::byte> memory) {
  const auto pages = static_cast<std::int64_t>(memory.size() / memory::huge_page);
  parallel_for(pages, 1, [&](std::size_t page, std::size_t end) {
    using Clock = std::chrono::steady_clock;
    for (; page < end && !huge_pages_are_slow_; ++page) {
      const Clock::time_point start = Clock::now();
      *static_cast<volatile std::byte*>(&memory[page * memory::huge_page]) = {};
      if (Clock::now() - start > std::chrono::milliseconds(1)) huge_pages_are_slow_ = true;
    }
  });
  if (pages == 0 || !huge_pages_are_slow_) return;
  madvise(memory.data(), memory.size(), MADV_NOHUGEPAGE);
#ifdef MADV_POPULATE_WRITE
  parallel_for(pages, 1, [&](std::size_t begin, std::size_t end) {
    madvise(&memory[begin * memory::huge_page], (end - begin) * memory::huge_page,
            MADV_POPULATE_WRITE);
  });
#endif
}

}  // namespace weft
