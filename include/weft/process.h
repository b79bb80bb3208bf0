#pragma once

namespace weft {

/// For a program that does nothing but call weft, before it starts any thread. It lets weft do what
/// a library should not: turn HDF5's file locks off through the environment, keep HDF5 from closing
/// at exit, and catch a fault or an endless loop in HDF5, to name the damaged file and exit.
void claim_process();

}  // namespace weft
