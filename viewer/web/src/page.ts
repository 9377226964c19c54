import { computed, effect, signal } from "@preact/signals";
import { Connection, type Credentials } from "./api/connection";
import { FileWork } from "./files/file_work";
import { keepCredentials, takeCredentials } from "./session/credentials";
import { type Link, readLink, writeLink } from "./session/link";
import { Playhead } from "./session/playhead";
import { RigList } from "./session/rig_list";
import { Session } from "./session/session";
import { recall, remember } from "./session/storage";
import { Viewport } from "./view/viewport";

export type Tab = "Rigs" | "Nodes" | "Joints" | "Pins" | "Poses";

/** Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_DELAY_MS = 400;

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** The parts of the page, wired together. */
export class Page {
  readonly address = new URL(location.href);
  readonly opened: Link = readLink(this.address);
  readonly session = new Session(new Connection(this.address, takeCredentials()));
  readonly playhead = new Playhead(this.session);
  readonly rigList = new RigList(this.session);
  readonly files = new FileWork(this.session, this.rigList);

  readonly tab = signal<Tab>(this.opened.rig ? "Joints" : "Rigs");
  /** On a narrow screen the panel is a sheet, which shows only its tabs until one is chosen. */
  readonly sheetOpen = signal(false);
  readonly dialog = signal<"share" | "export" | "people" | "help" | undefined>(undefined);

  private readonly systemIsDark = signal(prefersDark.matches);
  private readonly theme = signal(this.opened.theme ?? recall("localStorage", "theme"));
  readonly dark = computed(() =>
    this.theme.value ? this.theme.value === "dark" : this.systemIsDark.value,
  );
  readonly viewport = new Viewport(this.session, this.opened.camera, this.dark);

  constructor() {
    const { session } = this;
    session.rig.value = this.opened.rig;
    session.selection.value = this.opened.select;
    prefersDark.addEventListener("change", ({ matches }) => {
      this.systemIsDark.value = matches;
    });
    // A link that differs only in its token does not load the page anew, nor does going back from it.
    for (const type of ["hashchange", "popstate"]) addEventListener(type, () => this.followToken());
    effect(() => {
      document.documentElement.dataset.theme = this.dark.value ? "dark" : "light";
      document.title = session.rig.value ? `${session.rig.value} · rigcast` : "rigcast";
    });
    effect(() => {
      const link = { ...this.opened, ...this.link(this.viewport.navigation.chosen.value) };
      if (!this.viewport.stage.staged.value) return undefined;
      const rewrite = () => history.replaceState(history.state, "", writeLink(this.address, link));
      const timer = setTimeout(rewrite, ADDRESS_DELAY_MS);
      return () => clearTimeout(timer);
    });
  }

  private followToken(): void {
    const { connection } = this.session;
    const credentials = takeCredentials();
    if (credentials.token !== connection.credentials.token) connection.reconnectAs(credentials);
  }

  /** What the page shows now. */
  link(withCamera = true): Pick<Link, "rig" | "select" | "camera"> {
    const { eye, placement } = this.viewport.navigation.camera.value;
    const showsRig = this.viewport.stage.staged.value !== undefined;
    return {
      rig: this.session.rig.value,
      select: this.session.selection.value,
      camera: withCamera && showsRig ? { eye, target: placement.target } : undefined,
    };
  }

  changeCredentials(changes: Partial<Credentials>): void {
    const { connection } = this.session;
    connection.reconnectAs(keepCredentials({ ...connection.credentials, ...changes }));
  }

  /** Choosing what the system has goes back to following the system. */
  toggleTheme(): void {
    const dark = !this.dark.value;
    this.theme.value = dark === this.systemIsDark.value ? "" : dark ? "dark" : "light";
    remember("localStorage", "theme", this.theme.value);
  }

  showTab(tab: Tab): void {
    this.sheetOpen.value = !this.sheetOpen.value || this.tab.value !== tab;
    this.tab.value = tab;
  }
}
