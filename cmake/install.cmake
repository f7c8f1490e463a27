# What `cmake --install` lays down, in the components that packages.cmake describes.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_directory ${CMAKE_INSTALL_LIBDIR}/cmake/atwood)
set(data_directory ${CMAKE_INSTALL_DATADIR}/atwood)

# Installs the libraries atwood_NAME of `part`, which other projects then link as atwood::NAME.
function(atwood_install_libraries part include_directory)
  foreach(name IN LISTS ARGN)
    set_target_properties(atwood_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS atwood_${name} EXPORT atwood-${part} COMPONENT ${part}-dev
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${include_directory})
  endforeach()
  install(EXPORT atwood-${part} NAMESPACE atwood:: DESTINATION ${config_directory}
          COMPONENT ${part}-dev)
endfunction()

if(ATWOOD_BUILD_CLI)
  install(TARGETS atwood COMPONENT client)
  install(DIRECTORY deploy/assignments DESTINATION ${data_directory} COMPONENT client)
endif()

# The manual, with the files that it links to; the image is built without it. All of deploy/ would
# take along the passwords and keys that an operator keeps there.
if(ATWOOD_BUILD_CLI AND EXISTS ${PROJECT_SOURCE_DIR}/docs)
  set(manual ${CMAKE_INSTALL_DOCDIR})
  install(FILES README.md CHANGELOG.md DESTINATION ${manual} COMPONENT client)
  install(DIRECTORY docs schemas DESTINATION ${manual} COMPONENT client)
  install(DIRECTORY proto/atwood DESTINATION ${manual}/proto COMPONENT client)
  install(DIRECTORY client/python/examples DESTINATION ${manual}/client/python COMPONENT client)
  install(DIRECTORY deploy/assignments DESTINATION ${manual}/deploy COMPONENT client)
  install(FILES deploy/balancer/haproxy.cfg DESTINATION ${manual}/deploy/balancer COMPONENT client)
  install(FILES deploy/prairielearn/Dockerfile DESTINATION ${manual}/deploy/prairielearn
          COMPONENT client)
endif()

if(ATWOOD_BUILD_SERVER)
  install(TARGETS atwood-server COMPONENT server)
  install(DIRECTORY deploy/gradescope deploy/prairielearn DESTINATION ${data_directory}
          COMPONENT server PATTERN __pycache__ EXCLUDE
          REGEX "(\\.sh|/run_autograder)$" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
                                           GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endif()

if(ATWOOD_BUILD_CLIENT)
  atwood_install_libraries(client "" proto grpc client)
  install(DIRECTORY client/cpp/include/ ${PROJECT_BINARY_DIR}/proto/generated/ proto/
          TYPE INCLUDE COMPONENT client-dev
          FILES_MATCHING PATTERN *.h PATTERN *.proto)
endif()

if(ATWOOD_BUILD_CORE)
  # The core's headers name one another as core/..., which is too common a name for include/ itself.
  set(core_root ${CMAKE_INSTALL_INCLUDEDIR}/atwood/internal)
  get_property(modules GLOBAL PROPERTY ATWOOD_MODULES)
  list(FILTER modules INCLUDE REGEX "^(base|core)")
  atwood_install_libraries(core ${core_root} ${modules} core)
  install(DIRECTORY core/include/ TYPE INCLUDE COMPONENT core-dev)
  install(DIRECTORY base core DESTINATION ${core_root} COMPONENT core-dev FILES_MATCHING PATTERN *.h
          PATTERN *-inl.h EXCLUDE PATTERN catalog EXCLUDE PATTERN include EXCLUDE)
  install(FILES cmake/ceres.cmake cmake/cmark.cmake cmake/sleef.cmake cmake/zip.cmake
          DESTINATION ${config_directory}
          COMPONENT core-dev)
endif()

# Either library needs these, and two Debian packages may not both hold a file.
write_basic_package_version_file(atwood-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/atwood-config.cmake ${PROJECT_BINARY_DIR}/atwood-config-version.cmake
        DESTINATION ${config_directory} COMPONENT common-dev)
