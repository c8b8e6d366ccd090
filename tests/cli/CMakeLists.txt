# Drives the program as a user does, and reads its files with NumPy and Pillow.
set(TWINLIGHT_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with NumPy, Pillow, jsonschema and python-xlib")
add_library(twinlight_faults MODULE faults.cpp)
target_link_libraries(twinlight_faults PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(twinlight_faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM module)
  string(REPLACE test_ cli_ name ${module})
  add_test(NAME ${name} COMMAND ${TWINLIGHT_PYTHON} -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR})
endforeach()
