add_library(bench_table STATIC table.cpp)
target_include_directories(bench_table PUBLIC .)
target_link_libraries(bench_table PUBLIC twinlight_options fmt::fmt)

add_subdirectory(loading)
add_subdirectory(raster)
add_subdirectory(rays)
