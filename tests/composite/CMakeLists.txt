weft_test(composite SOURCES compositor_test.cpp operator_test.cpp schedule_test.cpp traffic_test.cpp
          USES composite)
