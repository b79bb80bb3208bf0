#include "comm/failure.h"

#include <new>

#include "weft/error.h"

namespace weft {

Failure describe(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const UsageError& error) {
    return {true, error.what()};
  } catch (const std::bad_alloc&) {
    return {false, "not enough memory"};
  } catch (const std::exception& error) {
    return {false, error.what()};
  } catch (...) {
    return {false, "unknown failure"};
  }
}

}  // namespace weft
