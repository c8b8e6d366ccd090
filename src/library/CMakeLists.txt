# One shared library holds all but the commands and the window, so that they and Python share its kernels.
file(GLOB library_sources CONFIGURE_DEPENDS *.cpp)
add_library(twinlight_library SHARED)
twinlight_sources(twinlight_library ${library_sources})
target_link_libraries(twinlight_library PRIVATE twinlight_dataset
  INTERFACE $<BUILD_INTERFACE:twinlight_options> $<BUILD_INTERFACE:TBB::tbb> $<BUILD_INTERFACE:fmt::fmt>)
target_include_directories(twinlight_library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(twinlight_library INTERFACE cxx_std_20)
# Its CUDA runtime and its copies of other libraries' templates must not meet those of its host process.
target_link_options(twinlight_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-Bsymbolic-functions)
set_target_properties(twinlight_library PROPERTIES OUTPUT_NAME twinlight EXPORT_NAME twinlight
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,twinlight_dataset,twinlight_render,twinlight_io,twinlight_host)
