// The files of a drop or of a file dialog.
import type { OfferedFile } from "./locate";

const MOST_FILES = 20_000;

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  // Each read gives only the next few.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
    if (some.length === 0) return children.filter(({ name }) => !name.startsWith("."));
    children.push(...some);
  }
}

export function chosenFiles(files: Iterable<File>): OfferedFile[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Call it during the drop event, after which the browser empties the transfer. */
export async function droppedFiles(transfer: DataTransfer): Promise<OfferedFile[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles(transfer.files);
  const files: OfferedFile[] = [];
  // The loop also visits those that it adds.
  for (const entry of entries) {
    if (entries.length > MOST_FILES) throw new Error(`drop fewer than ${MOST_FILES} files`);
    if (entry.isDirectory) {
      entries.push(...(await childrenOf(entry as FileSystemDirectoryEntry)));
    } else {
      const file = await new Promise<File>((ok, fail) => {
        (entry as FileSystemFileEntry).file(ok, fail);
      });
      files.push({ path: entry.fullPath.slice(1), file });
    }
  }
  return files;
}
