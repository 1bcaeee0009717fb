# What `cmake --install` copies, and a Debian package of each client, by `cpack`.

include(GNUInstallDirs)

# Installs a program as a component. A client's becomes the package throng-COMPONENT.
function(throng_install_program target component)
  install(TARGETS ${target} COMPONENT ${component} BUNDLE DESTINATION .)
  install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/throng-${component}
          RENAME copyright COMPONENT ${component})
endfunction()

if(THRONG_BUILD_SERVER)
  throng_install_program(throng-server server)
  # systemd looks in lib, whatever the platform's library folder is.
  install(FILES deploy/systemd/throng-server.service DESTINATION lib/systemd/system
          COMPONENT server)
  install(FILES deploy/systemd/server.toml DESTINATION ${CMAKE_INSTALL_DATADIR}/throng
          COMPONENT server)
endif()
if(THRONG_BUILD_CLI)
  throng_install_program(throng_cli cli)
  if(THRONG_BUILD_WEB)
    install(FILES ${PROJECT_BINARY_DIR}/web/page/licences.txt RENAME browser-viewer-licences.txt
            DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/throng-cli COMPONENT cli)
  endif()
endif()
if(THRONG_BUILD_VIEWER)
  throng_install_program(throng-viewer viewer)
  install(FILES packaging/throng-viewer.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications
          COMPONENT viewer)
  install(FILES packaging/throng-viewer.svg
          DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps COMPONENT viewer)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Throng authors" CACHE STRING "The packages' Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Swarm simulation as a service")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_COMPONENTS_ALL "")
foreach(component cli viewer)
  string(TOUPPER ${component} upper)
  if(THRONG_BUILD_${upper})
    list(APPEND CPACK_COMPONENTS_ALL ${component})
  endif()
endforeach()

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# Linked libraries are found by dpkg-shlibdeps. The lists below add what is opened at run time.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_CLI_DESCRIPTION "The throng command, which runs, steers and records simulations.")
set(CPACK_DEBIAN_CLI_PACKAGE_RECOMMENDS "ca-certificates, openssh-client")
set(CPACK_DEBIAN_CLI_PACKAGE_SUGGESTS "ffmpeg")

set(CPACK_DEBIAN_VIEWER_DESCRIPTION "The desktop viewer, which needs no GPU of its own.")
set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS "fonts-dejavu-core, qt6-qpa-plugins")
set(CPACK_DEBIAN_VIEWER_PACKAGE_RECOMMENDS "ca-certificates, openssh-client, qt6-wayland")
set(CPACK_DEBIAN_VIEWER_PACKAGE_SUGGESTS "ffmpeg, throng-server")

include(CPack)
