# Linked as a user's program is, with nothing but the shared library.
add_executable(test_c c_interface_test.cpp)
target_link_libraries(test_c PRIVATE weft::composite GTest::gtest GTest::gtest_main)
target_compile_options(test_c PRIVATE -O0)
gtest_discover_tests(test_c DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
