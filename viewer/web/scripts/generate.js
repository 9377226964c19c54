// Writes TypeScript for the API's messages into generated/, with the protoc that builds the server.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const protos = join(root, "../../proto");
const generated = join(root, "generated");

rmSync(generated, { recursive: true, force: true });
mkdirSync(generated);
execFileSync(
  "protoc",
  [
    `--proto_path=${protos}`,
    `--plugin=protoc-gen-es=${join(root, "node_modules/.bin/protoc-gen-es")}`,
    `--es_out=target=ts:${generated}`,
    ...readdirSync(join(protos, "rigcast/v1"))
      .filter((name) => name.endsWith(".proto"))
      .map((name) => `rigcast/v1/${name}`),
  ],
  { stdio: "inherit" },
);
