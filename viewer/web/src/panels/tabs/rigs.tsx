import { useEffect } from "preact/hooks";
import { chosenFiles } from "../../files/gather";
import type { Page } from "../../page";
import { Row } from "./rows";

export function LoadButtons({ page }: { page: Page }) {
  const { connection, mayEdit } = page.session;
  // A token that is limited to some rigs can add no other.
  if (!mayEdit.value || connection.identity.value?.rigs.length) return null;
  const offer = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    page.files.offer(chosenFiles(input.files ?? []));
    input.value = "";
  };
  const forFolders = (input: HTMLInputElement | null) => {
    if (input) input.webkitdirectory = true;
  };
  return (
    <div class="load">
      <label class="button">
        Load files
        <input type="file" multiple onChange={offer} />
      </label>
      <label class="button">
        Load a folder
        <input type="file" ref={forFolders} onChange={offer} />
      </label>
      <p class="hint">Or drop them on the page.</p>
    </div>
  );
}

export function Rigs({ page }: { page: Page }) {
  const { session, rigList } = page;
  useEffect(() => {
    rigList.inSight.value = true;
    return () => {
      rigList.inSight.value = false;
    };
  }, [rigList]);
  return (
    <>
      <ul>
        {rigList.rigs.value?.map(({ name, jointCount, damage }) => (
          <Row
            key={name}
            name={name}
            note={damage ? "damaged" : `${jointCount} ${jointCount === 1 ? "joint" : "joints"}`}
            current={name === session.rig.value}
            disabled={damage !== ""}
            onClick={() => session.switchRig(name)}
          >
            {damage && <p class="damage">{damage}</p>}
          </Row>
        ))}
      </ul>
      <LoadButtons page={page} />
    </>
  );
}
