if(NOT TARGET floe::floe)
  get_filename_component(_floe_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(floe::floe STATIC IMPORTED)
  set_target_properties(floe::floe PROPERTIES
    IMPORTED_LOCATION "${_floe_prefix}/lib/libfloe.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_floe_prefix}/include/floe"
    INTERFACE_COMPILE_FEATURES cxx_std_20
    INTERFACE_LINK_LIBRARIES -pthread)
  unset(_floe_prefix)
endif()
