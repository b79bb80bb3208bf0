#include "core/trace.h"

namespace weft {

thread_local Trace* Trace::current = nullptr;

TraceSpan::~TraceSpan() {
  if (Trace::current) Trace::current->events.push_back({name_, begin_, Trace::Clock::now()});
}

double TraceSpan::milliseconds() const {
  return std::chrono::duration<double, std::milli>(Trace::Clock::now() - begin_).count();
}

}  // namespace weft
