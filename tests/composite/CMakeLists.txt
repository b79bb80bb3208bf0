weft_test(composite SOURCES plan_test.cpp schedule_test.cpp USES plan)
add_dependencies(test_composite weft_plugins)
