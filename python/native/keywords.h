#pragma once

// What the files of the binding share: Python's keywords and addresses as C++ values.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "weft/error.h"
#include "weft/text.h"

namespace weft::python {

namespace py = pybind11;

using Address = std::uintptr_t;

template <class T>
T* pointer_to(Address address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

[[noreturn]] inline void refuse_unknown(const std::string& what, std::string_view name,
                                        const std::vector<std::string>& known) {
  throw UsageError("unknown " + what + " '" + std::string(name) + "'" + suggest(name, known));
}

/// `names` are in the order of the enum's values.
template <class Enum>
Enum named(const char* what, std::string_view name, std::initializer_list<const char*> names) {
  const auto* found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) refuse_unknown(what, name, {names.begin(), names.end()});
  return static_cast<Enum>(found - names.begin());
}

/// Specialised for values that are not a plain cast.
template <class T>
void read(const py::handle& value, T& into) {
  into = value.cast<T>();
}

/// Reads a dict into members. What is left out keeps its default.
class Keywords {
 public:
  explicit Keywords(const py::handle& given) : given_(given.cast<py::dict>()) {}

  template <class T>
  void take(const char* name, T& member) {
    known_.emplace_back(name);
    try {
      if (given_.contains(name)) read(given_[name], member);
    } catch (const py::cast_error&) {
      throw UsageError(name + (" cannot be " + std::string(py::repr(given_[name]))));
    }
  }

  void refuse_the_rest() const {
    for (const auto& [key, value] : given_)
      if (const auto name = key.cast<std::string>(); std::ranges::count(known_, name) == 0)
        refuse_unknown("option", name, known_);
  }

 private:
  py::dict given_;
  std::vector<std::string> known_;
};

}  // namespace weft::python
