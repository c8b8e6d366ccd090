file(GLOB scene_sources CONFIGURE_DEPENDS *.cpp)
target_sources(twinlight_host PRIVATE ${scene_sources})
