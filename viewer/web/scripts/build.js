// usage: npm run build -- [OUTDIR]
// Writes the page's files, side by side, into OUTDIR. The default is dist.
import "./generate.js";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const MOST_COMPRESSED_BYTES = 300_000;

const root = fileURLToPath(new URL("..", import.meta.url));
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["src/main.tsx", "src/index.html", "src/icon.svg"],
  outdir: resolve(process.argv[2] ?? join(root, "dist")),
  bundle: true,
  minify: true,
  format: "esm",
  target: ["es2022", "chrome100", "firefox100", "safari15.4"],
  loader: { ".html": "copy", ".svg": "copy", ".glsl": "text", ".vert": "text", ".frag": "text" },
  metafile: true,
});

const bytes = Object.keys(metafile.outputs)
  .map((file) => gzipSync(readFileSync(resolve(root, file))).length)
  .reduce((sum, each) => sum + each);
console.log(`The page is ${Math.round(bytes / 1000)} kB compressed.`);
if (bytes > MOST_COMPRESSED_BYTES) throw new Error(`the limit is ${MOST_COMPRESSED_BYTES} bytes`);
