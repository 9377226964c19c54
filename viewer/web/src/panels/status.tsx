// What the page says over the scene: why there is no rig to see, and how things went.
import type { ComponentChildren } from "preact";
import type { Page } from "../page";
import type { Notices } from "../session/notices";
import { Button, Entry } from "./controls";
import { LoadButtons } from "./tabs/rigs";

const MOST_DETAILS = 4;

function Card(props: { title: string; busy?: boolean; children?: ComponentChildren }) {
  return (
    <section class={props.busy ? "card busy" : "card"} aria-live="polite">
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

function TokenCard({ page }: { page: Page }) {
  const { credentials, refusal } = page.session.connection;
  return (
    <Card
      title={credentials.token ? "This link's token does not work" : "This server needs a token"}
    >
      <p>{credentials.token ? `${refusal.value}.` : ""} Ask for a link, or enter a token.</p>
      <Entry
        label="Token"
        action="Connect"
        secret
        onEnter={(token) => page.changeCredentials({ token })}
      />
    </Card>
  );
}

/** Nothing while a rig is showing. */
export function StatusCard({ page }: { page: Page }) {
  const { connection, mirror, rig } = page.session;
  const status = connection.status.value;
  if (status === "refused") return <TokenCard page={page} />;
  if (!page.viewport.hasWebGl.value) {
    return (
      <Card title="This browser has no WebGL 2">
        <p>
          The scene cannot be drawn without it. Turn on graphics acceleration, or use another
          browser.
        </p>
      </Card>
    );
  }
  if (page.viewport.stage.staged.value || status === "offline") return null;
  if (status === "connecting") return <Card title="Connecting…" busy />;
  if (!rig.value && page.rigList.rigs.value) {
    return (
      <Card title="No rig to show yet">
        <p>A rig appears here as soon as someone loads it.</p>
        <LoadButtons page={page} />
      </Card>
    );
  }
  if (mirror.status.value === "absent") {
    return (
      <Card title={`There is no rig named ${rig.value}`}>
        <p>It appears here as soon as someone loads it.</p>
      </Card>
    );
  }
  if (mirror.status.value !== "failed") return <Card title={`Loading ${rig.value}…`} busy />;
  return (
    <Card title={`${rig.value} cannot be shown`}>
      <p>{mirror.failure.value}</p>
    </Card>
  );
}

export function Toast({ notices }: { notices: Notices }) {
  const notice = notices.current.value;
  if (!notice) return null;
  const { text, kind = "", details = [], action } = notice;
  const dismiss = () => notices.show(undefined);
  const act = () => {
    dismiss();
    action?.run();
  };
  return (
    <div class={`toast ${kind}`}>
      <div class="text">
        {text}
        {details.slice(0, MOST_DETAILS).map((line) => (
          <small key={line}>{line}</small>
        ))}
        {details.length > MOST_DETAILS && <small>and {details.length - MOST_DETAILS} more</small>}
      </div>
      {action && <Button label={action.label} class="primary" onClick={act} />}
      {kind !== "busy" && <Button icon="close" label="Dismiss" onClick={dismiss} />}
    </div>
  );
}
