# Run by CPack. Moves what Debian keeps elsewhere, to folders that are just as deep.

function(weft_move from to)
  if(EXISTS "${from}")
    cmake_path(GET to PARENT_PATH folder)
    file(MAKE_DIRECTORY "${folder}")
    file(RENAME "${from}" "${to}")
  endif()
endfunction()

set(usr "${CPACK_TEMPORARY_DIRECTORY}/usr")
file(GLOB pythons "${usr}/lib/python3.*")
foreach(python IN LISTS pythons)
  weft_move("${python}/site-packages" "${usr}/lib/python3/dist-packages")
  file(REMOVE_RECURSE "${python}")
endforeach()
weft_move("${usr}/share/zsh/site-functions" "${usr}/share/zsh/vendor-completions")
weft_move("${usr}/share/doc/weft/LICENSE" "${usr}/share/doc/weft/copyright")
