#pragma once

namespace rigcast::importer {

// Has the kernel refuse this thread, and all that it starts, every file that it has not yet opened,
// apart from reading below `readable_folder` if that is given. False where there is no Landlock.
bool forbid_files(const char* readable_folder = nullptr);

}  // namespace rigcast::importer
