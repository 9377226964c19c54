import { Fragment } from "preact";
import type { Page } from "../../page";
import { Button } from "../controls";

const LOOKING = [
  ["Orbit", "Drag the background"],
  ["Pan", "Right drag, Shift and drag, or two fingers"],
  ["Zoom", "Wheel, pinch, + or −"],
  ["Select a part; deselect", "Click it; Esc"],
  ["Frame the selection; all", "F; A"],
  ["Front, back, left, right", "1, 2, 3, 4"],
  ["Top, bottom, default", "7, 8, 0"],
];

const POSING = [
  ["Move a part", "Drag it, or use the arrow keys"],
  ["Move along or turn about an axis", "Drag an arrow or a ring"],
  ["Cancel a drag", "Esc"],
  ["Pin; reset; avoid collisions", "P; R; D"],
  ["Undo; redo", "Ctrl+Z; Ctrl+Shift+Z"],
  ["Play or pause", "Space"],
];

export function Help({ page }: { page: Page }) {
  const { mayEdit, connection } = page.session;
  return (
    <>
      <dl>
        {[...(mayEdit.value ? POSING : []), ...LOOKING].map(([what, how]) => (
          <Fragment key={what}>
            <dt>{what}</dt>
            <dd>{how}</dd>
          </Fragment>
        ))}
      </dl>
      <footer>
        <span class="note">rigcast {connection.identity.value?.serverVersion}</span>
        <Button
          label={page.dark.value ? "Light theme" : "Dark theme"}
          onClick={() => page.toggleTheme()}
        />
      </footer>
    </>
  );
}
