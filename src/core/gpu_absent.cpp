// A build without CUDA: every use of a GPU is an error.

#include "core/gpu.h"
#include "weft/error.h"

namespace weft::gpu {
namespace {
[[noreturn]] void refuse() { throw Error(why_unavailable()); }
}  // namespace

std::string why_unavailable() { return "this weft was built without CUDA"; }
std::string select(int) { refuse(); }
std::size_t free_bytes() { refuse(); }
void* allocate(std::size_t) { refuse(); }
void release(void*) noexcept {}
void copy(void*, const void*, std::size_t) { refuse(); }
void fill(void*, std::uint8_t, std::size_t) { refuse(); }
void finish() { refuse(); }
int current() { refuse(); }
void use(int) { refuse(); }
void* allocate_pinned(std::size_t) { refuse(); }
void release_pinned(void*) noexcept {}
void* allocate_shareable(std::size_t) { refuse(); }
void release_shareable(void*) noexcept {}
bool reach(int) { refuse(); }
bool share(void*, Handle&) { refuse(); }
void* open(const Handle&) { refuse(); }
void close(void*) noexcept {}
std::uint64_t exclusive_scan(std::uint32_t*, std::size_t) { refuse(); }
std::uint64_t exclusive_scan(std::uint64_t*, std::size_t) { refuse(); }

}  // namespace weft::gpu
