#pragma once

#include "frame/library.h"
#include "weft/scene.h"

namespace weft {

/// The time from which the data has all the fields and zones that the scene's layers name. A
/// solver's first steps often lack some, such as wall stresses or a cloud. Collective.
[[nodiscard]] double start_of_film(Communicator& ranks, Library& library, const Scene& scene);

}  // namespace weft
