add_executable(window_bench main.cpp)
target_link_libraries(window_bench PRIVATE twinlight_window bench_table CLI11::CLI11)
