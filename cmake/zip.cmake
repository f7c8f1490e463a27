# Makes the target atwood::zip if libzip is there. Debian's own configuration for CMake fails unless
# libzip's programs are installed too.

find_library(ZIP_LIBRARY zip)
if(ZIP_LIBRARY AND NOT TARGET atwood::zip)
  add_library(atwood::zip UNKNOWN IMPORTED)
  set_target_properties(atwood::zip PROPERTIES IMPORTED_LOCATION ${ZIP_LIBRARY})
endif()
