weft_module(api USES frame SOURCES benchmark.cpp describe.cpp extract.cpp live.cpp probe.cpp renderer.cpp
            trace_file.cpp)
