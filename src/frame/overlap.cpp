#include "frame/overlap.h"

#include <exception>
#include <utility>

namespace weft {

void draw_overlapped(const Session& session, Artist& artist, std::size_t first, std::size_t end,
                     const Ensemble::Prepare& prepare, const Ensemble::Deliver& deliver) {
  std::function<Shot()> earlier;
  for (std::size_t number = first; number < end; ++number) {
    std::function<Shot()> next;
    const auto start = [&] { next = artist.start(prepare(number)); };
    if (earlier) {
      std::exception_ptr failure;
      try {
        session.ranks.together(start);
      } catch (const Error&) {
        failure = std::current_exception();
      }
      deliver(number - 1, std::exchange(earlier, nullptr)());
      if (failure) {
        session.ranks.check_in();
        std::rethrow_exception(failure);
      }
    } else {
      start();
    }
    if (session.device == Device::cuda && number + 1 < end)
      earlier = std::move(next);
    else
      deliver(number, next());
  }
}

}  // namespace weft
