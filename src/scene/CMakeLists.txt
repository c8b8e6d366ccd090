target_sources(twinlight_host PRIVATE camera.cpp environment.cpp inspect.cpp validate.cpp append.cpp place.cpp)
