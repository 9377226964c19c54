# cmake -DFOLDER=<folder> -DOUTPUT=<file> -P EmbedPage.cmake writes the C++ that defines
# web::page_files() as the folder's files, plain and gzipped. An empty FOLDER gives none.

cmake_minimum_required(VERSION 3.25)

function(string_literal result file)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  set(${result} "\"${escaped}\"sv" PARENT_SCOPE)
endfunction()

set(names "")
if(FOLDER)
  if(NOT EXISTS ${FOLDER}/index.html)
    message(FATAL_ERROR "${FOLDER} holds no index.html")
  endif()
  file(GLOB names LIST_DIRECTORIES false RELATIVE ${FOLDER} ${FOLDER}/*)
endif()

set(rows "")
foreach(name IN LISTS names)
  # Without -n the file's time would be in it, and no two builds would be alike.
  execute_process(COMMAND gzip -9 -n INPUT_FILE ${FOLDER}/${name} OUTPUT_FILE ${OUTPUT}.gz
                  COMMAND_ERROR_IS_FATAL ANY)
  file(SHA256 ${FOLDER}/${name} hash)
  string_literal(bytes ${FOLDER}/${name})
  string_literal(gzipped ${OUTPUT}.gz)
  string(APPEND rows "      {\"${name}\", \"${hash}\",\n       ${bytes},\n       ${gzipped}},\n")
endforeach()
file(REMOVE ${OUTPUT}.gz)

list(LENGTH names count)
file(WRITE ${OUTPUT} "#include \"server/web/page.h\"

#include <array>

std::span<const rigcast::web::PageFile> rigcast::web::page_files() {
  using namespace std::string_view_literals;
  static constexpr std::array<PageFile, ${count}> kFiles = {{
${rows}  }};
  return kFiles;
}
")
