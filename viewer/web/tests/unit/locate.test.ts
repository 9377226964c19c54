import assert from "node:assert/strict";
import { test } from "node:test";
import { locate, mainCandidates, srdfFiles } from "../../src/files/locate";

const offer = (...paths: string[]) => paths.map((path) => ({ path, file: new Blob([]) }));
const mains = (...paths: string[]) => mainCandidates(offer(...paths)).map(({ path }) => path);

function found(name: string, ...paths: string[]): string | undefined {
  const files = offer(...paths);
  return locate(files, files[0], name)?.path;
}

test("a model is preferred to the meshes beside it, and several are left to the user", () => {
  assert.deepEqual(mains("r/package.xml", "r/meshes/a.stl", "r/urdf/r.URDF"), ["r/urdf/r.URDF"]);
  assert.deepEqual(mains("b.xml", "a.fbx", "a.png"), ["a.fbx", "b.xml"]);
  assert.deepEqual(mains("a.obj", "a.mtl"), ["a.obj"]);
});

test("a file of an unknown type is offered only if it was named by itself", () => {
  assert.deepEqual(mains("snake.chain", "skin.png"), ["snake.chain"]);
  assert.deepEqual(mains("folder/notes.txt"), []);
});

test("a relative name starts at the main file, in any case and with either slash", () => {
  const paths = ["r/urdf/r.urdf", "r/urdf/meshes/a.stl", "r/meshes/a.stl"];
  assert.equal(found("meshes/a.stl", ...paths), "r/urdf/meshes/a.stl");
  assert.equal(found("..\\Meshes\\A.STL", ...paths), "r/meshes/a.stl");
});

test("a package's file is found whatever the folder is called, or with no folder", () => {
  const name = "package://robot/meshes/visual/a.stl";
  const [visual, collision] = ["copy/meshes/visual/a.stl", "copy/meshes/collision/a.stl"];
  assert.equal(found(name, "copy/r.urdf", collision, visual), visual);
  assert.equal(found(name, "copy/r.urdf", collision), undefined);
  assert.equal(found(name, "r.urdf", "a.stl"), "a.stl");
});

test("a model cannot ask for a file that is no model, buffer or image", () => {
  assert.equal(found("secret.key", "r/r.urdf", "r/secret.key"), undefined);
});

test("a folder's SRDF goes with the model of its name", () => {
  const files = offer("r/a.urdf", "r/config/a.srdf", "r/config/b.srdf", "loose.srdf");
  assert.deepEqual(srdfFiles(files, files[0]), [files[1], files[3]]);
});
