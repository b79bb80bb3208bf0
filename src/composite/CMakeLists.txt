weft_module(composite SOURCES canvas.cpp compositor.cpp executor.cpp operators.cpp schedule.cpp
            KERNELS merge.kernel.cpp USES comm image)
