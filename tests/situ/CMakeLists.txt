weft_test(situ USES render_library SOURCES
  ../frame/pictures.cpp
  blocks_test.cpp
  c_test.cpp
  loans_test.cpp
  rendezvous_test.cpp
  solver.cpp
)
