# Most of a compiler's time goes into the same headers, again for every source: 2 s in GCC and 11 s in nvcc. So the
# sources of a folder are compiled as one, and their private names must differ. CMake's own unity builds take
# neither CUDA nor sources with options.

# Writes a file, under the given name in this build folder, that includes the sources.
function(twinlight_join result name)
  set(text "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    string(APPEND text "#include \"${source}\"\n")
  endforeach()
  set(${result} ${CMAKE_CURRENT_BINARY_DIR}/joined/${name} PARENT_SCOPE)
  file(CONFIGURE OUTPUT joined/${name} CONTENT "@text@" @ONLY)
endfunction()

# Adds C++ sources to a target, joined by folder.
function(twinlight_sources target)
  set(folders)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    list(APPEND folders ${folder})
    list(APPEND sources_in_${folder} ${source})
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    twinlight_join(joined ${target}/${folder}.cpp ${sources_in_${folder}})
    target_sources(${target} PRIVATE ${joined})
  endforeach()
endfunction()
