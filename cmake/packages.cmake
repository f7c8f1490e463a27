# The Debian packages that `cpack` makes: one for each component of install.cmake.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The atwood project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Lagrangian mechanics, for teaching and exploring")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Whatever the umask of the build.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# atwood_package(COMPONENT NAME SECTION DESCRIPTION [DEPENDS ...] [RECOMMENDS ...] [SUGGESTS ...])
function(atwood_package component name section description)
  cmake_parse_arguments(PARSE_ARGV 4 arg "" "" "DEPENDS;RECOMMENDS;SUGGESTS")
  string(TOUPPER "CPACK_DEBIAN_${component}" prefix)
  set(${prefix}_PACKAGE_NAME ${name} PARENT_SCOPE)
  set(${prefix}_PACKAGE_SECTION ${section} PARENT_SCOPE)
  set(${prefix}_DESCRIPTION ${description} PARENT_SCOPE)
  foreach(relation IN ITEMS DEPENDS RECOMMENDS SUGGESTS)
    if(arg_${relation})
      list(JOIN arg_${relation} ", " packages)
      set(${prefix}_PACKAGE_${relation} ${packages} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

set(common "libatwood-common-dev (= ${PROJECT_VERSION})")
atwood_package(client atwood-client science
  "The command line. It uses a class's server, or starts its own if atwood-server is installed."
  DEPENDS ca-certificates SUGGESTS atwood-server)
atwood_package(server atwood-server science
  "The server, with its lab for the browser, its grader and its LTI tool."
  DEPENDS ca-certificates RECOMMENDS atwood-client jq zip)
atwood_package(client-dev libatwood-client-dev libdevel
  "The C++ client, atwood::client, and the definitions of the API."
  DEPENDS ${common} libabsl-dev libgrpc++-dev libprotobuf-dev pkg-config protobuf-compiler
          protobuf-compiler-grpc)
atwood_package(core-dev libatwood-core-dev libdevel
  "The C++ library atwood::core, which derives and integrates with no server."
  DEPENDS ${common} libabsl-dev libasmjit-dev libboost-context-dev libceres-dev
          libcmark-dev libexpat1-dev libhwy-dev libsleef-dev libssl-dev libyaml-cpp-dev
          libzip-dev)
atwood_package(common-dev libatwood-common-dev libdevel
  "What find_package(atwood) reads, for either library.")

include(CPack)
