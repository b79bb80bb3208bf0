# `cmake --install`. The parts find each other by relative paths, so the folders are fixed and the
# installed tree can be moved. A wheel holds the same tree inside the Python package.

# weft_install(<folder> TARGETS <target>... [EXPORT <set>])
function(weft_install folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPORT" "TARGETS")
  file(RELATIVE_PATH libraries /prefix/${folder} /prefix/lib)
  # Libraries from modules, Spack or conda are then found without their environment.
  set_target_properties(${arg_TARGETS} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  # The build folder has the same layout. A path of its own would be padded with an empty entry,
  # which has the loader search the working folder.
  set_target_properties(${arg_TARGETS} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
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
if(TARGET weft_gl)
  weft_install_pkg_config(weft-gl "Composites the frames of OpenGL programs" "-lweft-gl -lweft")
endif()

if(WEFT_RENDERER)
  weft_install_pkg_config(weft "${PROJECT_DESCRIPTION}" "-lweft-render -lweft")
  weft_install(bin TARGETS weft)
  set(weft_shared_data share)
  if(SKBUILD)
    set(weft_shared_data ${SKBUILD_DATA_DIR}/share)
    install(FILES python/_weft_command.py DESTINATION ${SKBUILD_PLATLIB_DIR})
  endif()
  install(FILES src/cli/shells/weft.bash RENAME weft
          DESTINATION ${weft_shared_data}/bash-completion/completions)
  install(FILES src/cli/shells/weft.zsh RENAME _weft
          DESTINATION ${weft_shared_data}/zsh/site-functions)
  get_target_property(weft_plugin_targets weft_plugins MANUALLY_ADDED_DEPENDENCIES)
  if(weft_plugin_targets)
    weft_install(lib/weft TARGETS ${weft_plugin_targets})
  endif()
else()
  weft_install_pkg_config(weft "A parallel image compositor" -lweft)
endif()

if(TARGET weft_python)
  get_target_property(weft_minor weft_python WEFT_PYTHON_MINOR)
  set(weft_package_folder lib/python3.${weft_minor}/site-packages/weft)
  if(SKBUILD)
    set(weft_package_folder .)
  endif()
  weft_install(${weft_package_folder} TARGETS weft_python)
  # In the build folder it lies in python/weft.
  set_property(TARGET weft_python APPEND PROPERTY INSTALL_RPATH $ORIGIN/../../lib)
  install(DIRECTORY python/weft/ DESTINATION ${weft_package_folder} PATTERN __pycache__ EXCLUDE)
endif()
