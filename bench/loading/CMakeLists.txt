add_executable(loading_bench)
twinlight_sources(loading_bench main.cpp models.cpp)
target_link_libraries(loading_bench PRIVATE twinlight_io bench_table CLI11::CLI11 nlohmann_json::nlohmann_json
                                            PkgConfig::stb PkgConfig::assimp)
