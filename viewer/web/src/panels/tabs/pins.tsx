import { useMemo } from "preact/hooks";
import type { Page } from "../../page";
import { removeHandle, removePin } from "../../session/commands";
import { Row } from "./rows";

/** All that holds the rig in place: pins, and the handles of deformable meshes. */
export function Pins({ page: { session } }: { page: Page }) {
  const deformations = useMemo(() => session.part("deformations"), [session]).value ?? [];
  const handles = deformations.flatMap(({ node, handles }) =>
    handles.map(({ name }) => ({ node, name })),
  );
  const pins = session.pins.value ?? [];
  const canEdit = session.canEdit.value;
  if (pins.length + handles.length === 0) {
    const advice = canEdit ? " Select a part and press Pin, and drags leave it where it is." : "";
    return <p class="hint">Nothing is pinned.{advice}</p>;
  }
  return (
    <ul>
      {pins.map(({ name, goal, user }) => (
        <Row
          key={name}
          name={name}
          note={user}
          current={goal?.node === session.selection.value}
          onClick={() => {
            session.selection.value = goal?.node ?? "";
          }}
          onRemove={canEdit && (() => removePin(session, name))}
        />
      ))}
      {handles.map(({ node, name }) => (
        <Row
          key={`${node}\n${name}`}
          name={name}
          note={`handle of ${node}`}
          onRemove={canEdit && (() => removeHandle(session, node, name))}
        />
      ))}
    </ul>
  );
}
