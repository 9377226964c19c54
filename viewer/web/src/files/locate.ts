// Finding a model, and the files that it names, among those that the user has handed over.

/** A file with its path below what was dropped or chosen, with '/' after a folder. */
export interface OfferedFile {
  path: string;
  file: Blob;
}

const types = (list: string) => new Set(list.split(" "));
const MODEL_TYPES = types("rig urdf xacro xml mjcf gltf glb vrm fbx bvh");
const MESH_TYPES = types("stl dae obj ply");
const RESOURCE_TYPES = types("rigmesh mtl bin glbin glbuf png jpg jpeg tga bmp gif webp");

function segments(path: string): string[] {
  const kept: string[] = [];
  for (const segment of path.toLowerCase().split(/[/\\]/)) {
    if (segment === "..") kept.pop();
    else if (segment !== "" && segment !== ".") kept.push(segment);
  }
  return kept;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function typeOf(path: string): string {
  return /\.([^./]*)$/.exec(path)?.[1].toLowerCase() ?? "";
}

/**
 * The files that could be the main one. The server alone knows which types it reads, so a file that
 * was named by itself is offered whatever its type.
 */
export function mainCandidates(files: OfferedFile[]): OfferedFile[] {
  const isLoose = (path: string) => !path.includes("/");
  const ranks: ((path: string) => boolean)[] = [
    (path) => MODEL_TYPES.has(typeOf(path)) && fileName(path) !== "package.xml",
    (path) => MESH_TYPES.has(typeOf(path)),
    (path) => isLoose(path) && (files.length === 1 || !RESOURCE_TYPES.has(typeOf(path))),
  ];
  const ranked = ranks.map((fits) => files.filter(({ path }) => fits(path)));
  const best = ranked.find((found) => found.length > 0) ?? [];
  return best.sort((a, b) => a.path.localeCompare(b.path));
}

/** Those that were named by themselves, or that are called as the main file is. */
export function srdfFiles(files: OfferedFile[], main: OfferedFile): OfferedFile[] {
  const stem = (path: string) => fileName(path).replace(/\..*/, "");
  return files.filter(
    ({ path }) =>
      typeOf(path) === "srdf" && (!path.includes("/") || stem(path) === stem(main.path)),
  );
}

function commonTail(a: string[], b: string[]): number {
  let count = 0;
  while (count < Math.min(a.length, b.length) && a.at(-1 - count) === b.at(-1 - count)) ++count;
  return count;
}

/**
 * The file that the server asks for by `name`: the one at that path from the main file, else the
 * one whose path ends most like it. That finds package:// addresses, and files dropped without
 * their folders. A model may name only models, buffers and images, so that it cannot make the page
 * send a private file that lay in the same folder.
 */
export function locate(files: OfferedFile[], main: OfferedFile, name: string) {
  const type = typeOf(name);
  if (![MODEL_TYPES, MESH_TYPES, RESOURCE_TYPES].some((known) => known.has(type))) return undefined;
  const beside = segments(`${main.path}/../${name}`).join("/");
  const wanted = segments(name.replace(/^package:\/\/[^/]*|^file:\/\//, ""));
  let best: OfferedFile | undefined;
  let longest = 0;
  for (const offered of files) {
    const path = segments(offered.path);
    if (path.join("/") === beside) return offered;
    const shared = commonTail(path, wanted);
    // The dropped folder may have any name, but a mesh of another subfolder is another mesh.
    const agrees = shared >= Math.min(wanted.length, path.length - 1);
    if (agrees && shared > longest) [best, longest] = [offered, shared];
  }
  return best;
}
