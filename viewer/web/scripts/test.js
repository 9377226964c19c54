// usage: npm test -- [WORD...]
// Runs the test files whose paths hold any of the words, or all. They use the programs in
// $RIGCAST_BIN_DIR, else in build/bin, and so the page that is built into that server.
import "./generate.js";
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const words = process.argv.slice(2);
const files = ["tests/unit", "tests/browser"]
  .flatMap((folder) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`))
  .filter((file) => words.length === 0 || words.some((word) => file.includes(word)));
if (files.length === 0) throw new Error(`no test file is named like ${words.join(" or ")}`);

const outdir = join(root, "dist/tests");
rmSync(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: files,
  outbase: "tests",
  outdir,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  sourcemap: "inline",
});

const project = resolve(root, "../..");
const env = { RIGCAST_BIN_DIR: join(project, "build/bin"), ...process.env, RIGCAST_ROOT: project };
// One at a time, since a browser without a GPU takes every core that there is.
for (const file of files) {
  const built = join(root, "dist", file.replace(/\.ts$/, ".js"));
  const flags = ["--enable-source-maps", "--test-reporter=spec"];
  const { status } = spawnSync(process.execPath, [...flags, built], { env, stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
