import { useEffect, useState } from "preact/hooks";
import type { Page, Tab } from "../page";
import { Joints } from "./tabs/joints";
import { Nodes } from "./tabs/nodes";
import { Pins } from "./tabs/pins";
import { Poses } from "./tabs/poses";
import { Rigs } from "./tabs/rigs";

const CONTENTS = { Rigs, Nodes, Joints, Pins, Poses };

/** As in layout.css. */
const narrow = matchMedia("(max-width: 720px)");

export function SidePanel({ page }: { page: Page }) {
  const [isSheet, setIsSheet] = useState(narrow.matches);
  useEffect(() => narrow.addEventListener("change", ({ matches }) => setIsSheet(matches)), []);
  const tabs = (Object.keys(CONTENTS) as Tab[]).filter(
    (tab) => tab !== "Poses" || !page.session.viewOnly.value,
  );
  const shown = isSheet && !page.sheetOpen.value ? undefined : page.tab.value;
  const Content = shown && CONTENTS[shown];
  return (
    <aside class="side-panel">
      <div class="tabs" role="tablist">
        {tabs.map((tab) => (
          <button
            key={tab}
            type="button"
            role="tab"
            aria-selected={tab === shown}
            onClick={() => page.showTab(tab)}
          >
            {tab}
          </button>
        ))}
      </div>
      {Content && (
        <div key={shown} class="tab-content" role="tabpanel" aria-label={shown}>
          <Content page={page} />
        </div>
      )}
    </aside>
  );
}
