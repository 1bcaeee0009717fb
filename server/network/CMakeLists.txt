throng_folder_library(throng_network)
target_link_libraries(throng_network PUBLIC throng_base throng_messages
                      PRIVATE PkgConfig::GeographicLib)
