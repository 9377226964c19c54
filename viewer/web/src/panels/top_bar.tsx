import { useMemo } from "preact/hooks";
import type { Page } from "../page";
import { undoOrRedo } from "../session/commands";
import { userColor } from "../session/people";
import { Button } from "./controls";

const MOST_AVATARS = 3;

export function Avatar({ name }: { name: string }) {
  return (
    <span class="avatar" style={{ backgroundColor: userColor(name) }} aria-hidden="true">
      {[...name.replace(/^guest-/, "")][0]}
    </span>
  );
}

function People({ page }: { page: Page }) {
  const { session } = page;
  const users = useMemo(() => session.part("users"), [session]).value ?? [];
  if (users.length === 0 || !session.connection.channel.value) return null;
  const show = () => {
    page.dialog.value = "people";
  };
  const label = `Here: ${users.map(({ name }) => name).join(", ")}`;
  return (
    <button
      type="button"
      class="button quiet people"
      aria-label={label}
      title={label}
      onClick={show}
    >
      {users.slice(0, MOST_AVATARS).map(({ name }) => (
        <Avatar key={name} name={name} />
      ))}
      {users.length > MOST_AVATARS && <span class="more">+{users.length - MOST_AVATARS}</span>}
    </button>
  );
}

export function TopBar({ page }: { page: Page }) {
  const { session } = page;
  const disabled = !session.canEdit.value;
  const opens = (dialog: Page["dialog"]["value"]) => () => {
    page.dialog.value = dialog;
  };
  return (
    <header class="top-bar">
      <button type="button" class="title" title="Choose a rig" onClick={() => page.showTab("Rigs")}>
        <img src="icon.svg" alt="" />
        <span>{session.rig.value || "rigcast"}</span>
      </button>
      {session.viewOnly.value && <span class="badge">View only</span>}
      <span class="spacer" />
      <People page={page} />
      {session.mayEdit.value && (
        <>
          <Button
            icon="undo"
            label="Undo"
            disabled={disabled}
            onClick={() => undoOrRedo(session, "undo")}
          />
          <Button
            icon="redo"
            label="Redo"
            disabled={disabled}
            onClick={() => undoOrRedo(session, "redo")}
          />
        </>
      )}
      <Button
        icon="download"
        label="Export"
        disabled={!session.model.value}
        onClick={opens("export")}
      />
      <Button icon="link" label="Share" disabled={!session.rig.value} onClick={opens("share")} />
      <Button
        icon="theme"
        label="Switch light and dark"
        class="roomy"
        onClick={() => page.toggleTheme()}
      />
      <Button icon="help" label="Help" onClick={opens("help")} />
    </header>
  );
}
