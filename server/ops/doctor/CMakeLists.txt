throng_folder_library(throng_doctor)
target_link_libraries(throng_doctor PUBLIC throng_gpu PRIVATE nlohmann_json::nlohmann_json
                                                              ${CMAKE_DL_LIBS})
