file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_io)
twinlight_sources(test_io ${sources})
target_link_libraries(test_io PRIVATE twinlight_io twinlight_test_support nlohmann_json::nlohmann_json
  meshoptimizer::meshoptimizer PkgConfig::isal)
add_test(NAME io COMMAND test_io)
