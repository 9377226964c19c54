import { useLayoutEffect, useRef } from "preact/hooks";
import type { Page } from "../page";
import { writeLink } from "../session/link";
import { listenToKeys } from "../view/key_input";
import { Overlay } from "../view/overlay";
import { PointerInput } from "../view/pointer_input";
import { Button } from "./controls";
import { StatusCard, Toast } from "./status";
import { Tools } from "./tools";

function Corner({ page }: { page: Page }) {
  const { session, viewport, address, opened } = page;
  const scene = viewport.stage.staged.value?.scene;
  if (!scene || !viewport.hasWebGl.value) return null;
  const openWhole = () => {
    const link = { ...page.link(), bare: false };
    open(writeLink(address, link, session.connection.credentials.token), "_blank", "noopener");
  };
  return (
    <div class="corner">
      {session.selectedNode.value >= 0 ? (
        <span class="selection">{session.selection.value}</span>
      ) : (
        session.canEdit.value && <span class="hint">Drag the rig to pose it</span>
      )}
      <Button icon="frame" label="Frame all" onClick={() => viewport.navigation.frame(scene, -1)} />
      {opened.bare && <Button icon="open" label="Open the whole page" onClick={openWhole} />}
    </div>
  );
}

export function SceneView({ page }: { page: Page }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (!canvas.current) return;
    page.viewport.attach(canvas.current);
    new PointerInput(canvas.current, page.viewport, page.opened.bare);
    listenToKeys(page, canvas.current);
  }, [page]);
  const offline = page.session.connection.status.value === "offline";
  return (
    <main class={offline ? "scene stale" : "scene"}>
      <canvas ref={canvas} tabIndex={0} aria-label="The scene. Arrow keys move the selection." />
      <Overlay page={page} />
      {!page.opened.bare && <Tools session={page.session} />}
      <Corner page={page} />
      <StatusCard page={page} />
      <div class="messages" role="status">
        {offline && <div class="toast offline">Offline. Reconnecting…</div>}
        <Toast notices={page.session.notices} />
      </div>
    </main>
  );
}
