#include "core/trace.h"

namespace weft {

thread_local Trace* Trace::current = nullptr;

void Trace::record(const char* name, Clock::time_point begin) {
  if (current) current->events.push_back({name, begin, Clock::now()});
}

double TraceSpan::milliseconds() const {
  return std::chrono::duration<double, std::milli>(Trace::Clock::now() - begin_).count();
}

}  // namespace weft
