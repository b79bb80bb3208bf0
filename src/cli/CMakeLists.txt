find_package(CLI11 REQUIRED)

add_executable(weft command_line.cpp commands.cpp completion.cpp console.cpp display_flags.cpp film.cpp
                    flag_values.cpp flags.cpp follow.cpp gpus.cpp interruption.cpp job.cpp main.cpp
                    outputs.cpp plan.cpp probe.cpp recorder.cpp reports.cpp request.cpp serve.cpp shot_list.cpp)
target_include_directories(weft PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(weft PRIVATE weft::weft CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(main.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
# These take long to optimise and run for a millisecond.
set_source_files_properties(command_line.cpp reports.cpp PROPERTIES COMPILE_OPTIONS -Og)
add_dependencies(weft weft_plugins)
# Its tables have the names of the commands and of what they set.
set_source_files_properties(flags.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
