#pragma once

#include <stdexcept>

namespace weft {

/// Work that could not be done. The text says where, what was found and what to do about it.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A request that is wrong whatever the data holds, such as an unknown option.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace weft
