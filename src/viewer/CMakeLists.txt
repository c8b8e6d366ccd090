# All that needs no window.
file(GLOB viewer_sources CONFIGURE_DEPENDS *.cpp)
add_library(twinlight_viewer STATIC ${viewer_sources})
target_link_libraries(twinlight_viewer PUBLIC twinlight_render)

if(NOT TWINLIGHT_VIEWER)
  return()
endif()

# The loader and the shaders become headers while configuring, so that the linter finds them without a build.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/include)
if(NOT EXISTS ${generated}/glad/gl.h)
  execute_process(COMMAND ${glad_PROGRAM} --quiet --reproducible --api gl:core=3.3 --extensions=
                          --out-path ${CMAKE_CURRENT_BINARY_DIR} c --header-only COMMAND_ERROR_IS_FATAL ANY)
endif()
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
foreach(shader IN LISTS shaders)
  file(READ ${shader} text)
  cmake_path(GET shader FILENAME name)
  file(CONFIGURE OUTPUT ${generated}/shaders/${name}.h CONTENT "R\"glsl(@text@)glsl\"\n" @ONLY)
endforeach()

file(GLOB window_sources CONFIGURE_DEPENDS window/*.cpp)
if(TWINLIGHT_HAS_CUDA)
  list(APPEND window_sources window/gpu/interop.cu)
else()
  list(APPEND window_sources window/gpu/no_interop.cpp)
endif()
add_library(twinlight_window STATIC ${window_sources} window/gpu/sensors.cpp)
target_include_directories(twinlight_window SYSTEM PUBLIC ${generated})
target_compile_definitions(twinlight_window PUBLIC GLFW_INCLUDE_NONE)
target_link_libraries(twinlight_window PUBLIC twinlight_viewer glfw PRIVATE PkgConfig::imgui ${CMAKE_DL_LIBS})
