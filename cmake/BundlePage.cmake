# cmake -DFOLDER=<folder> -P BundlePage.cmake bundles viewer/web into the folder, and lists what it
# was made from in <folder>.d.

cmake_minimum_required(VERSION 3.25)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})
execute_process(COMMAND ${root}/scripts/npm run --silent build -- ${FOLDER}
                COMMAND_ERROR_IS_FATAL ANY)
file(TOUCH_NOCREATE ${FOLDER}/index.html)

# It shares the desktop viewer's shaders. Folders are listed too, so that a file that is added is noticed.
file(GLOB tops ${root}/viewer/web/*)
list(FILTER tops EXCLUDE REGEX "/(node_modules|generated|dist|tests)$")
list(APPEND tops ${root}/proto/rigcast/v1 ${root}/viewer/render/shaders)
list(TRANSFORM tops APPEND /* OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE nested LIST_DIRECTORIES true ${patterns})
set(words ${FOLDER}/index.html: ${tops} ${nested})
list(TRANSFORM words REPLACE " " "\\\\ ")
list(JOIN words " " rule)
file(WRITE ${FOLDER}.d "${rule}\n")
