import type { MessageInitShape } from "@bufbuild/protobuf";
import { zipSync } from "fflate";
import { type ExportRigRequestSchema, ExportService } from "#v1/export_service";
import type { Channel } from "../api/channel";

export type ExportRequest = MessageInitShape<typeof ExportRigRequestSchema>;

export interface Exported {
  name: string;
  bytes: Uint8Array;
  warnings: string[];
}

/** One file to download: the export itself or, where that is several files, a ZIP of them. */
export async function exportRig(channel: Channel, request: ExportRequest): Promise<Exported> {
  const files: [string, Uint8Array][] = [];
  const warnings: string[] = [];
  let filled = 0;
  await channel.stream(
    ExportService.method.exportRig,
    (reply) => {
      warnings.push(...reply.warnings);
      if (reply.file) {
        files.push([reply.file.name, new Uint8Array(Number(reply.file.size))]);
        filled = 0;
      }
      files[files.length - 1][1].set(reply.data, filled);
      filled += reply.data.length;
    },
    request,
  ).done;
  const [name, bytes] = files[files.length - 1];
  if (files.length === 1) return { name, bytes, warnings };
  // Compressing would hold the page still for seconds, and textures gain nothing by it.
  return { name: `${name}.zip`, bytes: zipSync(Object.fromEntries(files), { level: 0 }), warnings };
}
