// A build without CUDA: every use of a GPU is an error.

#include "core/gpu_backend.h"
#include "core/gpu_cards.h"
#include "weft/error.h"

namespace weft::gpu {
namespace {
[[noreturn]] void refuse() { throw Error(why_unavailable()); }
}  // namespace

std::string why_unavailable() { return "this weft was built without CUDA"; }
std::string select(int) { refuse(); }
std::size_t free_bytes() { refuse(); }
std::vector<Card> visible_cards() { refuse(); }
void copy(void*, const void*, std::size_t) { refuse(); }
void fill(void*, std::uint8_t, std::size_t) { refuse(); }
void finish() { refuse(); }
int current() { refuse(); }
void use(int) { refuse(); }
void return_to(int) noexcept {}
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

namespace backend {
std::optional<int> in_use() noexcept { return std::nullopt; }
Stream new_stream() { refuse(); }
Stream new_copy_stream() { refuse(); }
void drain(Stream) noexcept {}
void* allocate(Stream, std::size_t) { refuse(); }
void release(Stream, void*) noexcept {}
void trim(int) noexcept {}
void* allocate_mapped(std::size_t) { refuse(); }
void release_mapped(void*) noexcept {}
Event new_event() { refuse(); }
void delete_event(Event) noexcept {}
void record(Event, Stream) { refuse(); }
void await(Event) { refuse(); }
void hold_back(Stream, Event) { refuse(); }
void start_copy(Stream, void*, const void*, std::size_t) { refuse(); }
}  // namespace backend

}  // namespace weft::gpu
