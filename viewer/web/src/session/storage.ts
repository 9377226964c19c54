// What the browser remembers. A sandboxed iframe may have no storage, and throws at the mention.

type Lifetime = "localStorage" | "sessionStorage";

/** Servers behind one proxy share an origin, but not their tokens. */
function keyOf(name: string): string {
  return `rigcast ${name} ${location.pathname.replace(/[^/]*$/, "")}`;
}

export function recall(lifetime: Lifetime, name: string): string {
  try {
    return window[lifetime].getItem(keyOf(name)) ?? "";
  } catch {
    return "";
  }
}

export function remember(lifetime: Lifetime, name: string, value: string): void {
  try {
    window[lifetime].setItem(keyOf(name), value);
  } catch {
    // It then lasts only as long as the page.
  }
}
