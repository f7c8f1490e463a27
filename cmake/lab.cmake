# Bundles the lab into ${lab_directory}/lab_files.inc, with the target atwood_lab. npm's packages go
# where editors and linters expect them, in client/web/node_modules.

option(ATWOOD_BUILD_LAB "Build the lab into the server, which needs Node.js and npm" ON)

set(lab_directory ${CMAKE_CURRENT_BINARY_DIR}/lab)
set(lab_files ${lab_directory}/lab_files.inc)

if(ATWOOD_BUILD_LAB)
  find_program(NODE node REQUIRED)
  find_program(NPM npm REQUIRED)
  set(web ${PROJECT_SOURCE_DIR}/client/web)
  add_custom_command(
    OUTPUT ${web}/node_modules/.package-lock.json
    COMMAND ${NPM} ci --no-audit --no-fund --loglevel=error
    DEPENDS ${web}/package-lock.json
    WORKING_DIRECTORY ${web}
    COMMENT "Installing the lab's packages"
    VERBATIM)
  file(GLOB_RECURSE lab_sources CONFIGURE_DEPENDS ${web}/src/* ${PROJECT_SOURCE_DIR}/proto/*.proto
    ${PROJECT_SOURCE_DIR}/schemas/*.json)
  add_custom_command(
    OUTPUT ${lab_files}
    COMMAND ${NODE} build.mjs $<TARGET_FILE:protobuf::protoc> ${lab_files}
    DEPENDS ${lab_sources} ${web}/build.mjs ${web}/node_modules/.package-lock.json
    WORKING_DIRECTORY ${web}
    COMMENT "Bundling the lab"
    VERBATIM)
else()
  file(CONFIGURE OUTPUT ${lab_files} CONTENT "")
endif()
add_custom_target(atwood_lab DEPENDS ${lab_files})
add_dependencies(atwood_generated_headers atwood_lab)
