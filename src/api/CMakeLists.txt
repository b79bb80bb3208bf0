weft_module(api USES frame SOURCES benchmark.cpp describe.cpp extract.cpp probe.cpp renderer.cpp
            trace_file.cpp)
