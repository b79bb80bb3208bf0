find_package(ZLIB REQUIRED)

weft_test(foam_reader USES io SOURCES
  damage_test.cpp
  dictionary_test.cpp
  layout_test.cpp
  storage_test.cpp
)
target_link_libraries(test_foam_reader PRIVATE ZLIB::ZLIB)
