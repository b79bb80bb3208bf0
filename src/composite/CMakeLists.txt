weft_module(composite
  SOURCES announcement.cpp coding_judge.cpp compositor.cpp cost.cpp driver.cpp engine.cpp executor.cpp
          holdings.cpp introductions.cpp letters.cpp mirrors.cpp pass.cpp pixels/kernels.cpp plan.cpp project_box.cpp
          rank_order.cpp request.cpp schedule.cpp strategy.cpp
  KERNELS pixels/deep.kernel.cpp pixels/merge.kernel.cpp pixels/pack.kernel.cpp
  USES comm image)
