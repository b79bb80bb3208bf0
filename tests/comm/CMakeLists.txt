weft_test(comm SOURCES communicator_test.cpp routing_test.cpp segment_pool_test.cpp USES comm)
