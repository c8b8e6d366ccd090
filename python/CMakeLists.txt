find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(twinlight_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS)
twinlight_sources(twinlight_python binding/arrays.cpp binding/module.cpp)
target_link_libraries(twinlight_python PRIVATE twinlight_library)
target_compile_definitions(twinlight_python PRIVATE TWINLIGHT_VERSION="${PROJECT_VERSION}")
set(package ${CMAKE_CURRENT_BINARY_DIR}/twinlight)
set_target_properties(twinlight_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                                  INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR})
if(SKBUILD)
  install(TARGETS twinlight_python DESTINATION .)
  install(FILES twinlight_command.py DESTINATION ${SKBUILD_PLATLIB_DIR})
  return()
endif()

# With these links, this build folder can be on PYTHONPATH.
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} twinlight/*.py)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
endforeach()
file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/twinlight ${package}/bin/twinlight SYMBOLIC)
