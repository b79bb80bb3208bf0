#pragma once

#include <exception>
#include <string>

namespace weft {

/// An exception in a form that other ranks can be told.
struct Failure {
  bool usage = false;
  std::string message;
};

[[nodiscard]] Failure describe(const std::exception_ptr& failure);

}  // namespace weft
