weft_module(api USES display frame SOURCES benchmark.cpp crew.cpp describe.cpp extract.cpp gpus.cpp live.cpp live_builder.cpp
            live_bulletin.cpp live_orders.cpp live_patience.cpp live_status.cpp
            loads.cpp measure.cpp poster.cpp probe.cpp rays.cpp renderer.cpp same_scene.cpp
            sequence.cpp started_pictures.cpp takes.cpp trace_file.cpp)
target_link_libraries(weft_api PRIVATE nlohmann_json::nlohmann_json)
