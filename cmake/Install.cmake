# `cmake --install`. The parts find each other by relative paths, so the folders are fixed and the
# installed tree can be moved. A wheel holds the same tree inside the Python package.

# weft_install(<folder> TARGETS <target>... [EXPORT <set>])
function(weft_install folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPORT" "TARGETS")
  file(RELATIVE_PATH libraries /prefix/${folder} /prefix/lib)
  # Libraries from modules, Spack or conda are then found without their environment.
  set_target_properties(${arg_TARGETS} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  set_property(TARGET ${arg_TARGETS} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${libraries})
  install(${ARGN} DESTINATION ${folder})
endfunction()

# weft_install_pkg_config(<name> <description> <libraries>)
function(weft_install_pkg_config name description libraries)
  configure_file(cmake/weft.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

get_property(weft_libraries GLOBAL PROPERTY WEFT_SHARED_LIBRARIES)
weft_install(lib TARGETS ${weft_libraries} EXPORT weft)
install(DIRECTORY include/weft DESTINATION include)
install(FILES LICENSE DESTINATION share/doc/weft)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT weft NAMESPACE weft:: FILE weft-targets.cmake DESTINATION lib/cmake/weft)
install(FILES cmake/weft-config.cmake ${PROJECT_BINARY_DIR}/weft-config-version.cmake
        DESTINATION lib/cmake/weft)
weft_install_pkg_config(weft-composite "A parallel image compositor" -lweft)

if(WEFT_RENDERER)
  weft_install_pkg_config(weft "${PROJECT_DESCRIPTION}" "-lweft-render -lweft")
  weft_install(bin TARGETS weft)
  get_target_property(weft_plugin_targets weft_plugins MANUALLY_ADDED_DEPENDENCIES)
  if(weft_plugin_targets)
    weft_install(lib/weft TARGETS ${weft_plugin_targets})
  endif()
else()
  weft_install_pkg_config(weft "A parallel image compositor" -lweft)
endif()

if(TARGET weft_python)
  get_target_property(weft_package_folder weft_python WEFT_INSTALL_FOLDER)
  weft_install(${weft_package_folder} TARGETS weft_python)
  install(DIRECTORY python/weft/ DESTINATION ${weft_package_folder} PATTERN __pycache__ EXCLUDE)
endif()
