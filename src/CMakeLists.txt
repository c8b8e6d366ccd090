# A folder includes only from itself and from those before it.
set(layers core compute scene io post shading bvh raster trace render dataset library viewer app)

# Host code that kernels may call.
add_library(twinlight_host STATIC)
target_link_libraries(twinlight_host PUBLIC twinlight_options TBB::tbb fmt::fmt)

# Renderer, with every backend behind it.
set_source_files_properties(${TWINLIGHT_SEALED_BACKENDS} PROPERTIES GENERATED ON EXTERNAL_OBJECT ON)
add_library(twinlight_render STATIC ${TWINLIGHT_SEALED_BACKENDS})
add_dependencies(twinlight_render twinlight_sealed_backends)
target_link_libraries(twinlight_render PUBLIC twinlight_host)

foreach(layer IN LISTS layers)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.h *.cpp *.cuh *.cu)
list(JOIN layers , layer_list)
add_custom_command(OUTPUT layers_checked DEPENDS ${sources} COMMENT "Checking the order of includes"
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR} -DLAYERS=${layer_list}
          -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers_checked)
add_custom_target(twinlight_layers ALL DEPENDS layers_checked)
