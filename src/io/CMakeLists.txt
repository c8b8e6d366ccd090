file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS *.cpp)
add_library(twinlight_io STATIC ${io_sources})
target_link_libraries(twinlight_io PUBLIC twinlight_host PRIVATE
  nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus meshoptimizer::meshoptimizer OpenEXR::OpenEXR
  PkgConfig::draco PkgConfig::isal PkgConfig::stb PkgConfig::turbojpeg PkgConfig::webp)
