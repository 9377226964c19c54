import { sleep } from "../../src/api/waiting";

/** Enough for a machine that is badly overloaded. No test waits so long unless it fails. */
export const PATIENCE_MS = 90_000;

type Falsy = false | undefined | null | "" | 0;

/** The first truthy result of `check`. */
export async function until<T>(what: string, check: () => T | Falsy | Promise<T | Falsy>) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(40)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${what}`);
}
