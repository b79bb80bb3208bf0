# `cmake --install`. The program looks for its plugins in ../lib/weft, so the folders are fixed
# and the installed tree can be moved.

get_target_property(weft_plugin_targets weft_plugins MANUALLY_ADDED_DEPENDENCIES)
set(weft_installed weft ${weft_plugin_targets})
list(FILTER weft_installed EXCLUDE REGEX "-NOTFOUND$")

# Libraries from modules, Spack or conda are then found without their environment.
set_target_properties(${weft_installed} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${weft_installed} RUNTIME DESTINATION bin LIBRARY DESTINATION lib/weft)
install(FILES LICENSE DESTINATION share/doc/weft)
