import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Page } from "../../page";
import { Button } from "../controls";
import { Row } from "../tabs/rows";
import { Export } from "./export";
import { Help } from "./help";
import { People } from "./people";
import { Share } from "./share";

const DIALOGS = {
  share: ["Share this view", Share],
  export: ["Export", Export],
  people: ["Who is here", People],
  help: ["Help", Help],
} as const;

function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      aria-label={props.title}
      onClose={props.onClose}
      onPointerDown={({ target }) => target === dialog.current && close()}
    >
      <div class="content">
        <header>
          <h2>{props.title}</h2>
          <Button icon="close" label="Close" onClick={close} />
        </header>
        {props.children}
      </div>
    </dialog>
  );
}

export function Dialogs({ page }: { page: Page }) {
  const { files, dialog } = page;
  const close = () => {
    files.choice.value = dialog.value = undefined;
  };
  if (files.choice.value) {
    const { offered, mains } = files.choice.value;
    const load = (main: (typeof mains)[number]) => {
      close();
      void files.load(offered, main);
    };
    return (
      <Dialog key="choice" title="Which model?" onClose={close}>
        <ul>
          {mains.map((main) => (
            <Row key={main.path} name={main.path} onClick={() => load(main)} />
          ))}
        </ul>
      </Dialog>
    );
  }
  if (!dialog.value) return null;
  const [title, Content] = DIALOGS[dialog.value];
  return (
    <Dialog key={title} title={title} onClose={close}>
      <Content page={page} />
    </Dialog>
  );
}
