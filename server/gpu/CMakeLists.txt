find_package(Vulkan REQUIRED)

# The loader is opened at run time, so that a machine without one gets a clear message.
throng_folder_library(throng_gpu)
target_link_libraries(throng_gpu PUBLIC throng_base PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
