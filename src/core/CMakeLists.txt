find_package(TBB REQUIRED)

weft_module(core SOURCES buffer.cpp device.cpp
  fresh_memory.cpp geometry.cpp host_memory.cpp names.cpp output_file.cpp parallel.cpp
                         text.cpp trace.cpp)
target_include_directories(weft_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(weft_core PUBLIC fmt::fmt PRIVATE TBB::tbb)
set_source_files_properties(parallel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)

target_sources(weft_core PRIVATE conveyor.cpp gpu_cards.cpp gpu_share.cpp gpu_threads.cpp
                                 gpu_transfers.cpp residents.cpp)
target_link_libraries(weft_core PRIVATE ${CMAKE_DL_LIBS})

foreach(target IN LISTS WEFT_KERNEL_TARGETS)
  string(TOUPPER ${target} upper)
  target_compile_definitions(weft_core PUBLIC WEFT_HAS_${upper})
endforeach()

if(CMAKE_CUDA_COMPILER_LOADED)
  target_sources(weft_core PRIVATE gpu_cuda.cu)
elseif(WEFT_SIMULATED_GPU)
  target_sources(weft_core PRIVATE gpu_simulated.cpp gpu_simulated_cards.cpp)
  set_source_files_properties(device.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_SIMULATES_GPU)
else()
  target_sources(weft_core PRIVATE gpu_absent.cpp)
endif()
