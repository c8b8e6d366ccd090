file(GLOB_RECURSE dataset_sources CONFIGURE_DEPENDS *.cpp)
add_library(twinlight_dataset STATIC)
twinlight_sources(twinlight_dataset ${dataset_sources})
target_link_libraries(twinlight_dataset PUBLIC twinlight_render PRIVATE nlohmann_json::nlohmann_json PkgConfig::isal)
