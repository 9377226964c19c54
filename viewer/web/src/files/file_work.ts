import { signal } from "@preact/signals";
import { Code, describeError, hasCode } from "../api/errors";
import type { RigList } from "../session/rig_list";
import type { Session } from "../session/session";
import { type ExportRequest, exportRig } from "./export";
import { loadRig } from "./load";
import { fileName, mainCandidates, type OfferedFile } from "./locate";

function download(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Some browsers read it only once the user has said where it goes.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

/** Loads and exports, and tells the user how that goes. Posing carries on meanwhile. */
export class FileWork {
  /** Set while the user is asked which of several models is meant. */
  readonly choice = signal<{ offered: OfferedFile[]; mains: OfferedFile[] } | undefined>(undefined);

  constructor(
    private readonly session: Session,
    private readonly rigList: RigList,
  ) {}

  /** The name that a model must take, since a limited token can add no other rig. Else empty. */
  get forcedName(): string {
    const allowed = this.session.connection.identity.value?.rigs ?? [];
    const shown = this.session.rig.value;
    return allowed.includes(shown) ? shown : (allowed[0] ?? "");
  }

  offer(offered: OfferedFile[]): void {
    const { notices, viewOnly } = this.session;
    const mains = mainCandidates(offered);
    if (viewOnly.value) notices.show({ text: "This link lets you watch, but not load files" });
    else if (mains.length === 0) notices.fail("none of those files is a model");
    else if (mains.length === 1) void this.load(offered, mains[0]);
    else this.choice.value = { offered, mains };
  }

  async load(
    offered: OfferedFile[],
    main: OfferedFile,
    replace = false,
    name = this.forcedName,
  ): Promise<void> {
    const { notices, connection } = this.session;
    notices.show({ text: `Loading ${fileName(main.path)}…`, kind: "busy" });
    try {
      const { rig, warnings } = await loadRig(connection.require(), offered, main, replace, name);
      notices.show({ text: `Loaded ${rig?.name}`, details: warnings });
      this.session.switchRig(rig?.name ?? "");
      this.rigList.refresh();
    } catch (error) {
      // Others may be working on that rig, so it is not replaced unasked.
      const taken = !replace && hasCode(error, Code.alreadyExists);
      const action = { label: "Replace it", run: () => void this.load(offered, main, true, name) };
      const clash = name
        ? `${fileName(main.path)} would take the place of ${name}`
        : `There is a rig named after ${fileName(main.path)}`;
      const text = taken ? clash : describeError(error);
      notices.show({ text, kind: "warning", action: taken ? action : undefined });
    }
  }

  async export(request: ExportRequest): Promise<void> {
    const { notices, connection } = this.session;
    notices.show({ text: `Exporting ${request.rig}…`, kind: "busy" });
    try {
      const { name, bytes, warnings } = await exportRig(connection.require(), request);
      download(name, bytes);
      notices.show({ text: `Exported ${name}`, details: warnings });
    } catch (error) {
      notices.fail(error);
    }
  }
}
