add_library(twinlight_app OBJECT bench.cpp check.cpp command_line.cpp console.cpp devices.cpp diff.cpp info.cpp
                                 main.cpp render.cpp results.cpp)
target_link_libraries(twinlight_app PUBLIC twinlight_render PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS TWINLIGHT_VERSION="${PROJECT_VERSION}")
