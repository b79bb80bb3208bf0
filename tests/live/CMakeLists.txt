weft_test(live USES api SOURCES
  ../frame/pictures.cpp
  edits_test.cpp
  groups_test.cpp
  progress_test.cpp
  reuse_test.cpp
  sitting.cpp
  status_test.cpp
)
