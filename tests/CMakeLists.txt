# Optimizing thousands of checks fully takes longer than running them.
add_compile_options($<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(twinlight_test_support STATIC ${support_sources})
target_include_directories(twinlight_test_support PUBLIC .)
target_link_libraries(twinlight_test_support PUBLIC twinlight_host doctest::doctest)

# Each folder is a program with a CMakeLists.txt of its own.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
