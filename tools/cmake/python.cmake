# The Python package: its modules, the library and the scenarios in one folder.
set(package ${PROJECT_SOURCE_DIR}/src/python/heatsoak)
if(SKBUILD)
  # A wheel holds no links, so the library goes in under its plain name.
  install(FILES $<TARGET_FILE:heatsoak_shared> DESTINATION heatsoak RENAME libheatsoak.so COMPONENT python)
  install(DIRECTORY scenarios DESTINATION heatsoak COMPONENT python)
  install(PROGRAMS $<TARGET_FILE:heatsoak> DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
else()
  # The same by links, for PYTHONPATH=build/python.
  set(linked ${PROJECT_BINARY_DIR}/python/heatsoak)
  file(MAKE_DIRECTORY ${linked})
  file(GLOB modules CONFIGURE_DEPENDS ${package}/*.py ${package}/py.typed)
  foreach(file ${modules} ${PROJECT_SOURCE_DIR}/scenarios)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${linked}/${name} SYMBOLIC)
  endforeach()
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/libheatsoak${CMAKE_SHARED_LIBRARY_SUFFIX} ${linked}/libheatsoak.so SYMBOLIC)
endif()
