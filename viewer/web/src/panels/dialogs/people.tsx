import { useMemo } from "preact/hooks";
import type { Page } from "../../page";
import { heldBy } from "../../session/people";
import { Entry } from "../controls";
import { Avatar } from "../top_bar";

export function People({ page }: { page: Page }) {
  const { session } = page;
  const identity = session.connection.identity.value;
  const watching = useMemo(() => session.part("users"), [session]).value ?? [];
  const drags = session.othersDrags.value;
  // A script may drag without watching.
  const names = new Set([...watching.map(({ name }) => name), ...drags.map(({ user }) => user)]);
  const noteOn = (name: string) => {
    const held = drags.filter(({ user }) => user === name).map(heldBy);
    return held.length > 0 ? `holds ${held.join(", ")}` : name === identity?.name ? "you" : "";
  };
  return (
    <>
      <ul>
        {[...names].map((name) => (
          <li key={name} class="person">
            <Avatar name={name} />
            <span class="name">{name}</span>
            <span class="note">{noteOn(name)}</span>
          </li>
        ))}
      </ul>
      {identity && !identity.authenticated && (
        <Entry
          label="Your name"
          action="Rename"
          onEnter={(user) => page.changeCredentials({ user })}
        />
      )}
    </>
  );
}
