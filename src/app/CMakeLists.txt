include(GNUInstallDirs)

# Two programs share the command line, and differ in what `view` does.
file(GLOB app_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER app_sources EXCLUDE REGEX "/(command_line|view_start|view_window)\\.cpp$")
add_library(twinlight_app OBJECT command_line.cpp)
twinlight_sources(twinlight_app ${app_sources})
target_link_libraries(twinlight_app PUBLIC twinlight_dataset PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
add_executable(twinlight view_start.cpp)
target_link_libraries(twinlight PRIVATE twinlight_app)
if(TWINLIGHT_VIEWER)
  add_executable(twinlight-view view_window.cpp)
  target_link_libraries(twinlight-view PRIVATE twinlight_app twinlight_window)
  add_dependencies(twinlight twinlight-view)
  install(TARGETS twinlight-view)
endif()
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS TWINLIGHT_VERSION="${PROJECT_VERSION}")

install(TARGETS twinlight)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_SOURCE_DIR}/assets
        DESTINATION ${CMAKE_INSTALL_DATADIR}/twinlight FILES_MATCHING PATTERN *.toml PATTERN *.json PATTERN *.glb PATTERN __pycache__ EXCLUDE)
