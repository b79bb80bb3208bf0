#pragma once

#include <pybind11/pybind11.h>

namespace weft::python {

/// Adds scenes, pictures, the renderer and the server, which a build may be without.
void define_renderer(pybind11::module_& module);

}  // namespace weft::python
