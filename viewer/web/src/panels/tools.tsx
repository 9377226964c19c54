import { isPinned, resetPose, togglePin } from "../session/commands";
import type { Session } from "../session/session";
import { Button, Switch } from "./controls";

function StyleChoice({ session }: { session: Session }) {
  if (session.styles.value.length === 0) return null;
  return (
    <select
      aria-label="Style"
      title="Drags take the likeliest pose under a trained style"
      value={session.style.value}
      onChange={(event) => {
        session.chosenStyle.value = event.currentTarget.value;
      }}
    >
      <option value="">No style</option>
      {session.styles.value.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

/** How this user's drags behave, and what acts on the selection. */
export function Tools({ session }: { session: Session }) {
  const model = session.model.value;
  if (!session.canEdit.value || !model) return null;
  const selected = session.selectedNode.value >= 0;
  return (
    <div class="tools">
      {model.grips.length > 0 && (
        <>
          <Switch state={session.natural} label="Natural" hint="Pose as a person would" />
          <Switch state={session.onFloor} label="Floor" hint="Keep the feet above the floor" />
        </>
      )}
      <Switch state={session.avoidsCollisions} label="Avoid" hint="Drags avoid collisions (D)" />
      <StyleChoice session={session} />
      <Button
        label="Pin"
        hint="Hold the selection where it is (P)"
        pressed={selected && isPinned(session, session.selection.value)}
        disabled={!selected}
        onClick={() => togglePin(session)}
      />
      <Button
        label={selected ? "Reset" : "Reset all"}
        hint="Return the selection and all below it, or the whole rig, to rest (R)"
        onClick={() => resetPose(session)}
      />
    </div>
  );
}
