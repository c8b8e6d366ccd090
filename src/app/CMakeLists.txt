add_executable(twinlight arguments.cpp bench.cpp check.cpp command_line.cpp console.cpp devices.cpp diff.cpp info.cpp
                         init.cpp main.cpp render.cpp results.cpp schema.cpp signals.cpp)
target_link_libraries(twinlight PRIVATE twinlight_render CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS TWINLIGHT_VERSION="${PROJECT_VERSION}")

include(GNUInstallDirs)
install(TARGETS twinlight)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_SOURCE_DIR}/assets
        DESTINATION ${CMAKE_INSTALL_DATADIR}/twinlight FILES_MATCHING PATTERN *.toml PATTERN *.glb PATTERN __pycache__ EXCLUDE)
