# `cmake --install`. The program looks for its plugins in ../lib/weft, so the folders are fixed
# and the installed tree can be moved.

# Libraries from modules, Spack or conda are then found without their environment.
function(weft_install)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "TARGETS;AS")
  set_target_properties(${arg_TARGETS} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${arg_TARGETS} ${arg_AS})
endfunction()

weft_install(TARGETS weft_library AS EXPORT weft LIBRARY DESTINATION lib)
set(weft_headers communicator.h compositor.h error.h frame.h image.h mpi.h picture.h rect.h weft.h)
list(TRANSFORM weft_headers PREPEND include/weft/)
install(FILES ${weft_headers} DESTINATION include/weft)
install(FILES LICENSE DESTINATION share/doc/weft)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT weft NAMESPACE weft:: FILE weft-targets.cmake DESTINATION lib/cmake/weft)
install(FILES cmake/weft-config.cmake ${PROJECT_BINARY_DIR}/weft-config-version.cmake
        DESTINATION lib/cmake/weft)
configure_file(cmake/weft.pc.in weft.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft.pc DESTINATION lib/pkgconfig)

if(TARGET weft_python)
  get_target_property(weft_package_folder weft_python WEFT_INSTALL_FOLDER)
  weft_install(TARGETS weft_python AS LIBRARY DESTINATION ${weft_package_folder})
  install(DIRECTORY python/weft/ DESTINATION ${weft_package_folder} PATTERN __pycache__ EXCLUDE)
endif()

if(WEFT_RENDERER)
  get_target_property(weft_plugin_targets weft_plugins MANUALLY_ADDED_DEPENDENCIES)
  list(FILTER weft_plugin_targets EXCLUDE REGEX "-NOTFOUND$")
  weft_install(TARGETS weft ${weft_plugin_targets}
               AS RUNTIME DESTINATION bin LIBRARY DESTINATION lib/weft)
endif()
