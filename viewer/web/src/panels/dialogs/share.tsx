import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Page } from "../../page";
import { writeLink } from "../../session/link";
import { Button, Checkbox } from "../controls";

async function copyFrom(input: HTMLInputElement): Promise<boolean> {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    return true;
  } catch {
    // Plain http off loopback is no secure context, and has only the old way.
    return document.execCommand("copy");
  }
}

export function Share({ page }: { page: Page }) {
  const { connection, mayEdit } = page.session;
  const [bare, withToken, copied] = [useSignal(false), useSignal(false), useSignal("")];
  const input = useRef<HTMLInputElement>(null);
  const token = connection.identity.value?.authenticated ? connection.credentials.token : "";
  const link = writeLink(
    page.address,
    { ...page.link(), bare: bare.value },
    withToken.value ? token : "",
  );
  const copy = async () => {
    if (input.current && (await copyFrom(input.current))) copied.value = link;
  };
  return (
    <>
      <p>The link keeps the rig, the selection and the camera.</p>
      <div class="entry">
        <input ref={input} type="text" aria-label="Link" readOnly value={link} />
        <Button
          label={copied.value === link ? "Copied" : "Copy link"}
          class="primary"
          onClick={copy}
        />
      </div>
      <Checkbox state={bare}>Only the scene, for an iframe</Checkbox>
      {token && (
        <Checkbox state={withToken}>
          Include my token. Anyone with the link can then {mayEdit.value ? "edit" : "watch"} under
          my name.
        </Checkbox>
      )}
    </>
  );
}
