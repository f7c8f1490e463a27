file(GLOB sources CONFIGURE_DEPENDS *.cc)
atwood_library(analysis SOURCES ${sources} PUBLIC atwood::integrate PRIVATE absl::str_format)
