weft_test(server SOURCES feed_test.cpp frame_lock_test.cpp gate_test.cpp outlet_test.cpp
          seating_test.cpp shared_scene_test.cpp turns_test.cpp USES serve)
