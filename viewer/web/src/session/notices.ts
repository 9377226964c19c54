import { signal } from "@preact/signals";
import { describeError } from "../api/errors";

export interface Notice {
  text: string;
  /** One that is "busy" stays until the next. */
  kind?: "warning" | "busy";
  /** Further lines, such as a file's warnings. */
  details?: string[];
  action?: { label: string; run(): void };
}

/** The one message that the page shows at a time. */
export class Notices {
  readonly current = signal<Notice | undefined>(undefined);
  private timer?: ReturnType<typeof setTimeout>;

  show(notice: Notice | undefined): void {
    clearTimeout(this.timer);
    this.current.value = notice;
    if (!notice || notice.kind === "busy") return;
    const takesReading = notice.kind === "warning" || notice.action || notice.details?.length;
    this.timer = setTimeout(() => this.show(undefined), takesReading ? 12_000 : 4000);
  }

  readonly fail = (error: unknown): void => {
    this.show({ text: describeError(error), kind: "warning" });
  };
}
