import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { droppedFiles } from "../files/gather";
import type { Page } from "../page";
import { Dialogs } from "./dialogs/dialogs";
import { SceneView } from "./scene_view";
import { SidePanel } from "./side_panel";
import { Timeline } from "./timeline";
import { TopBar } from "./top_bar";

/** Takes files that are dropped anywhere on the page, which the browser would else open. */
function DropZone({ page }: { page: Page }) {
  const entered = useSignal(0);
  useEffect(() => {
    const onFiles = (type: string, act: (transfer: DataTransfer) => unknown) =>
      addEventListener(type, (event) => {
        const transfer = (event as DragEvent).dataTransfer;
        if (!transfer?.types.includes("Files")) return;
        event.preventDefault();
        act(transfer);
      });
    // The pointer enters the next element before it leaves the last.
    onFiles("dragenter", () => ++entered.value);
    onFiles("dragleave", () => --entered.value);
    onFiles("dragover", () => {});
    onFiles("drop", (transfer) => {
      entered.value = 0;
      droppedFiles(transfer).then((files) => page.files.offer(files), page.session.notices.fail);
    });
  }, [page, entered]);
  if (entered.value <= 0 || !page.session.mayEdit.value) return null;
  const { forcedName } = page.files;
  const model = forcedName ? `a model to replace ${forcedName}` : "a model";
  return <div class="drop-zone">Drop {model}, with its meshes and textures or their folder</div>;
}

export function App({ page }: { page: Page }) {
  const { bare } = page.opened;
  return (
    <div class={bare ? "app bare" : "app"}>
      {!bare && <TopBar page={page} />}
      <SceneView page={page} />
      {!bare && <Timeline page={page} />}
      {!bare && <SidePanel page={page} />}
      <Dialogs page={page} />
      <DropZone page={page} />
    </div>
  );
}
