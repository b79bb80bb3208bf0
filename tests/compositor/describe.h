#pragma once

#include <ostream>
#include <sstream>
#include <string>

#include "trial.h"

namespace weft {
std::ostream& operator<<(std::ostream& out, const Rect& rect);
std::ostream& operator<<(std::ostream& out, Operator merge);
}  // namespace weft

namespace weft::test {

std::ostream& operator<<(std::ostream& out, Transport transport);
/// All of it, with the seed.
std::ostream& operator<<(std::ostream& out, const Trial& trial);

template <class... Values>
[[nodiscard]] std::string text_of(const Values&... values) {
  std::ostringstream out;
  out.precision(9);
  (out << ... << values);
  return out.str();
}

}  // namespace weft::test
