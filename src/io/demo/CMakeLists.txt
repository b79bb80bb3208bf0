target_sources(weft_io PRIVATE demo.cpp knotted_flow.cpp)
