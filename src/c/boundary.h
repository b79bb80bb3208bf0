#pragma once

// Where exceptions end and C begins.

#include <memory>

#include "core/error.h"
#include "weft/communicator.h"
#include "weft/weft.h"

struct weft_ranks {
  std::shared_ptr<weft::Communicator> communicator;
};

namespace weft::c {

/// Turns the exception being handled into a status and a text.
[[nodiscard]] weft_status report_exception(weft_error* error) noexcept;

template <class Work>
[[nodiscard]] weft_status guarded(weft_error* error, const Work& work) noexcept {
  try {
    work();
    return WEFT_OK;
  } catch (...) {
    return report_exception(error);
  }
}

/// The same for work that makes a handle, which is NULL if it fails.
template <class Handle, class Work>
[[nodiscard]] weft_status guarded(Handle** made, weft_error* error, const Work& work) noexcept {
  if (made) *made = nullptr;
  return guarded(error, work);
}

template <class T>
T& required(T* argument, const char* name) {
  if (!argument) fail_usage("{} is NULL", name);
  return *argument;
}

}  // namespace weft::c
