weft_test(server SOURCES gate_test.cpp outlet_test.cpp shared_scene_test.cpp USES serve)
