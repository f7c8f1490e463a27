# Makes the target atwood::ceres if Ceres, its glog and Boost.Context are there. Ceres's own
# configuration for CMake would look for all of SuiteSparse, which its shared library already links.

find_library(CERES_LIBRARY ceres)
find_library(GLOG_LIBRARY glog)
find_library(BOOST_CONTEXT_LIBRARY boost_context)
if(CERES_LIBRARY AND GLOG_LIBRARY AND BOOST_CONTEXT_LIBRARY AND NOT TARGET atwood::ceres)
  add_library(atwood::ceres UNKNOWN IMPORTED)
  set_target_properties(atwood::ceres PROPERTIES IMPORTED_LOCATION ${CERES_LIBRARY}
    INTERFACE_LINK_LIBRARIES "${GLOG_LIBRARY};${BOOST_CONTEXT_LIBRARY}")
endif()
