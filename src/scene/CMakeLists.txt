file(GLOB scene_sources CONFIGURE_DEPENDS *.cpp)
twinlight_sources(twinlight_host ${scene_sources})
