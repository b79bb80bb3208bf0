weft_test(composite SOURCES schedule_test.cpp USES composite)
