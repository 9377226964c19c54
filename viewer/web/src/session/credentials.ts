import type { Credentials } from "../api/connection";
import { readToken } from "./link";
import { recall, remember } from "./storage";

export function keepCredentials(credentials: Credentials): Credentials {
  history.replaceState({ token: credentials.token }, "");
  remember("sessionStorage", "token", credentials.token);
  remember("localStorage", "user", credentials.user);
  return credentials;
}

/**
 * Takes the token out of the address, from where it would be copied and passed on by mistake. The
 * entry in the tab's history keeps it for reloads, since a later link may bring another. The tab
 * keeps the latest, for an address that comes without one.
 */
export function takeCredentials(): Credentials {
  const given = readToken(new URL(location.href));
  if (given) history.replaceState(null, "", location.pathname + location.search);
  // Undo goes by name, so two visitors who both were "anonymous" would undo each other's work.
  const guest = `guest-${Math.random().toString(36).slice(2, 6)}`;
  return keepCredentials({
    token: given || history.state?.token || recall("sessionStorage", "token"),
    user: recall("localStorage", "user") || guest,
  });
}
