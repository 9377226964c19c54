import { Vector3 } from "three";

/** What the page's address says. A token is never part of it, but rides in the fragment. */
export interface Link {
  rig: string;
  select: string;
  /** In the rig's own coordinates, as for the desktop viewer's flags. */
  camera?: { eye: Vector3; target: Vector3 };
  /** The scene alone, for an iframe. */
  bare: boolean;
  theme?: "light" | "dark";
}

function readPoint(text: string | null): Vector3 | undefined {
  const numbers = (text ?? "").split(",").map(Number.parseFloat);
  const isPoint = numbers.length === 3 && numbers.every(Number.isFinite);
  return isPoint ? new Vector3(...numbers) : undefined;
}

function writePoint(point: Vector3): string {
  return String(point.toArray().map((number) => Number(number.toPrecision(6))));
}

export function readLink({ searchParams }: URL): Link {
  const eye = readPoint(searchParams.get("eye"));
  const target = readPoint(searchParams.get("target"));
  const theme = searchParams.get("theme");
  return {
    rig: searchParams.get("rig") ?? "",
    select: searchParams.get("select") ?? "",
    camera: eye && target && !eye.equals(target) ? { eye, target } : undefined,
    bare: searchParams.get("bare") === "1",
    theme: theme === "light" || theme === "dark" ? theme : undefined,
  };
}

export function readToken({ hash }: URL): string {
  return new URLSearchParams(hash.slice(1)).get("token") ?? "";
}

export function writeLink(page: URL, link: Link, token = ""): string {
  const fields = {
    rig: link.rig,
    select: link.select,
    eye: link.camera ? writePoint(link.camera.eye) : "",
    target: link.camera ? writePoint(link.camera.target) : "",
    bare: link.bare ? "1" : "",
    theme: link.theme ?? "",
  };
  const address = new URL(page);
  const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== ""));
  address.search = String(query).replaceAll("%2C", ",");
  address.hash = token && String(new URLSearchParams({ token }));
  return address.href;
}
