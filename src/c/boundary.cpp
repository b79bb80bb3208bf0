#include "c/boundary.h"

#include <cstdio>
#include <new>

namespace weft::c {

weft_status report_exception(weft_error* error) noexcept {
  const auto report = [error](weft_status status, const char* text) {
    if (error) std::snprintf(error->text, sizeof error->text, "%s", text);
    return status;
  };
  try {
    throw;
  } catch (const UsageError& failure) {
    return report(WEFT_WRONG_USAGE, failure.what());
  } catch (const std::bad_alloc&) {
    return report(WEFT_FAILED, "not enough memory");
  } catch (const std::exception& failure) {
    return report(WEFT_FAILED, failure.what());
  } catch (...) {
    return report(WEFT_FAILED, "unknown failure");
  }
}

}  // namespace weft::c
