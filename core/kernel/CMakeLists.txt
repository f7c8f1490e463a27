find_package(hwy REQUIRED)
find_library(SLEEF_LIBRARY sleef REQUIRED)
atwood_library(kernel
  SOURCES elementary.cc lowering.cc machine.cc simd.cc tape_builder.cc
  PUBLIC atwood::formula
  PRIVATE hwy::hwy ${SLEEF_LIBRARY})
# The kernels keep arrays of vectors, which instruction sets of scalable size do not allow.
set_source_files_properties(simd.cc PROPERTIES COMPILE_DEFINITIONS
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
