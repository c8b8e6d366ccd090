# Optimizing thousands of checks fully takes longer than running them.
add_compile_options($<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(twinlight_test_support STATIC ${support_sources})
target_include_directories(twinlight_test_support PUBLIC .)
target_link_libraries(twinlight_test_support PUBLIC twinlight_options TBB::tbb fmt::fmt doctest::doctest)

set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "A Python with the packages that the tests import")

# A test for each test_*.py of the calling folder.
function(twinlight_python_tests prefix)
  file(GLOB modules CONFIGURE_DEPENDS test_*.py)
  foreach(module IN LISTS modules)
    cmake_path(GET module STEM module)
    string(REPLACE test_ ${prefix}_ name ${module})
    add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m unittest ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST ${name} PROPERTY ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}
                 PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/tests/cli
                 PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
  endforeach()
endfunction()

# Each folder is a program with a CMakeLists.txt of its own.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
