# Makes the target atwood::cmark if libcmark is there. Debian's own configuration for CMake fails
# unless the program cmark is installed too.

find_library(CMARK_LIBRARY cmark)
if(CMARK_LIBRARY AND NOT TARGET atwood::cmark)
  add_library(atwood::cmark UNKNOWN IMPORTED)
  set_target_properties(atwood::cmark PROPERTIES IMPORTED_LOCATION ${CMARK_LIBRARY})
endif()
