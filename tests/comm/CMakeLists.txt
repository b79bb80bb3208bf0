weft_test(comm SOURCES communicator_test.cpp USES comm)
