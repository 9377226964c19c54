# The page for browsers: bundled by npm from viewer/web, and built into the server.

# rigcast_embed_page(<target>) gives the target the definition of web::page_files(). The target
# rigcast-page only bundles it, into page/ in the build folder.
function(rigcast_embed_page target)
  set(folder "")
  set(files "")
  add_custom_target(rigcast-page)
  if(RIGCAST_WEB AND RIGCAST_PAGE_DIR)
    set(folder ${RIGCAST_PAGE_DIR})
    file(GLOB files ${folder}/*)
  elseif(RIGCAST_WEB)
    find_program(RIGCAST_NPM npm)
    if(NOT RIGCAST_NPM)
      message(FATAL_ERROR "The page needs Node 18 or later, and npm. -DRIGCAST_WEB=OFF leaves it out.")
    endif()
    set(folder ${PROJECT_BINARY_DIR}/page)
    set(files ${folder}/index.html)
    add_custom_command(
      OUTPUT ${files} DEPFILE ${folder}.d COMMENT "Bundling the page"
      DEPENDS ${PROJECT_SOURCE_DIR}/cmake/BundlePage.cmake
      COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -P ${PROJECT_SOURCE_DIR}/cmake/BundlePage.cmake)
    target_sources(rigcast-page PRIVATE ${files})
  endif()

  set(source ${PROJECT_BINARY_DIR}/generated/page.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake)
  add_custom_command(OUTPUT ${source} DEPENDS ${script} ${files} COMMENT "Embedding the page"
                     COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${source} -P ${script})
  # Apart from the rest, so that a change to the page does not compile Beast again.
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE ${source})
  add_dependencies(${target} rigcast-page)
endfunction()
