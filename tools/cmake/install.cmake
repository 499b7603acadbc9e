# What `cmake --install` gives. Its files find each other by relative paths, so that the tree may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data_folder ${CMAKE_INSTALL_DATADIR}/heatsoak)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/heatsoak)
set(sources ${PROJECT_SOURCE_DIR}/tools/package)
set(made ${PROJECT_BINARY_DIR}/installed)

install(TARGETS heatsoak)
install(DIRECTORY scenarios weather DESTINATION ${data_folder})
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE ${sources}/copyright TYPE DOC)

install(TARGETS heatsoak_shared EXPORT heatsoak INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/heatsoak TYPE INCLUDE)
install(EXPORT heatsoak NAMESPACE heatsoak:: FILE heatsoakConfig.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(${made}/heatsoakConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${made}/heatsoakConfigVersion.cmake DESTINATION ${cmake_folder})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE pc_to_prefix)
cmake_path(APPEND pc_includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})
cmake_path(APPEND pc_libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
configure_file(${sources}/heatsoak.pc.in ${made}/heatsoak.pc @ONLY)
install(FILES ${made}/heatsoak.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

foreach(generator man_page completion_table)
  add_executable(heatsoak_${generator} ${sources}/${generator}.c)
  target_link_libraries(heatsoak_${generator} PRIVATE heatsoak_cli)
endforeach()
add_custom_command(
  OUTPUT ${made}/heatsoak.1
  COMMAND heatsoak_man_page ${data_folder} ${CMAKE_INSTALL_DOCDIR} > ${made}/heatsoak.1
  DEPENDS heatsoak_man_page
  VERBATIM)
add_custom_command(
  OUTPUT ${made}/heatsoak.bash
  COMMAND ${CMAKE_COMMAND} -E copy ${sources}/completion.sh ${made}/heatsoak.bash
  COMMAND heatsoak_completion_table >> ${made}/heatsoak.bash
  DEPENDS heatsoak_completion_table ${sources}/completion.sh
  VERBATIM)
add_custom_target(heatsoak_shell_help ALL DEPENDS ${made}/heatsoak.1 ${made}/heatsoak.bash)
install(FILES ${made}/heatsoak.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/heatsoak.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME heatsoak)

# All that is installed, without the tests that `all` may also hold.
add_custom_target(heatsoak_installable)
add_dependencies(heatsoak_installable heatsoak heatsoak_shared heatsoak_shell_help)
