file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS *.cpp)
add_library(twinlight_io STATIC)
twinlight_sources(twinlight_io ${io_sources})
# stb comes before Draco, which exports an older copy of stb_image under the same names.
target_link_libraries(twinlight_io PUBLIC twinlight_host PRIVATE
  nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus meshoptimizer::meshoptimizer OpenEXR::OpenEXR
  PkgConfig::stb PkgConfig::draco PkgConfig::isal PkgConfig::turbojpeg PkgConfig::webp PkgConfig::assimp)

# Debian does not package libktx.
find_package(Ktx CONFIG QUIET)
if(Ktx_FOUND)
  target_link_libraries(twinlight_io PRIVATE KTX::ktx)
  target_compile_definitions(twinlight_io PUBLIC TWINLIGHT_HAS_KTX)
endif()
