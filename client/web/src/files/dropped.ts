// The files of a drop, with those inside its folders.

/** By path within the drop, such as "flock/rules.glsl". */
export type Files = ReadonlyMap<string, File>;

const MOST_FILES = 1000;

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // They come in batches.
  while (entries.length <= MOST_FILES) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) break;
    entries.push(...batch);
  }
  return entries;
}

async function addFolder(
  folder: FileSystemDirectoryEntry,
  files: Map<string, File>,
): Promise<void> {
  for (const entry of await entriesOf(folder)) {
    if (files.size >= MOST_FILES) throw new Error(`the drop has more than ${MOST_FILES} files`);
    // Editors keep their locks and backups in hidden files.
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory) {
      await addFolder(entry as FileSystemDirectoryEntry, files);
    } else {
      const file = await new Promise<File>((resolve, reject) =>
        (entry as FileSystemFileEntry).file(resolve, reject),
      );
      files.set(entry.fullPath.slice(1), file);
    }
  }
}

export async function droppedFiles({ items }: DataTransfer): Promise<Files> {
  // The items can be read only until the first wait.
  const dropped = [...items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const files = new Map<string, File>();
  for (const { entry, file } of dropped) {
    if (entry?.isDirectory) await addFolder(entry as FileSystemDirectoryEntry, files);
    else if (file) files.set(file.name, file);
  }
  return files;
}

/**
 * The one path that ends most like the one that a scene gives. A page does not learn where dropped
 * files lie, so their last parts are all that can be compared.
 */
export function closestPath(paths: Iterable<string>, wanted: string): string | undefined {
  const parts = wanted.split(/[/\\]/).filter((part) => !/^\.*$/.test(part));
  const all = [...paths];
  for (let first = 0; first < parts.length; ++first) {
    const ending = `/${parts.slice(first).join("/")}`;
    const matches = all.filter((path) => `/${path}`.endsWith(ending));
    if (matches.length > 1) throw new Error(`${wanted} could be any of ${matches.join(", ")}`);
    if (matches.length === 1) return matches[0];
  }
  return undefined;
}
