import { useSignal } from "@preact/signals";
import type { Page } from "../../page";
import { Search } from "../controls";
import { JointSliders } from "./joint_sliders";
import { Row, SearchedRows } from "./rows";

const FEWEST_TO_SEARCH = 12;

export function Joints({ page: { session } }: { page: Page }) {
  const search = useSignal("");
  const skeleton = session.model.value?.skeleton;
  if (!skeleton) return null;
  const joints = skeleton.joints.filter(({ width }) => width > 0);
  if (joints.length === 0) return <p class="hint">This rig has no joint that moves.</p>;
  const current = joints.find(({ node }) => node === session.selectedNode.value);
  const searchable = joints.length >= FEWEST_TO_SEARCH;
  return (
    <>
      {searchable && <Search text={search} label="Search joints" />}
      <SearchedRows
        items={joints}
        search={searchable ? search.value : ""}
        current={current}
        row={(joint, shortName) => (
          <Row
            key={joint.name}
            name={shortName}
            note={joint.passive ? "passive" : joint.width > 1 ? joint.kind : ""}
            current={joint === current}
            onClick={() => session.select(joint === current ? -1 : joint.node)}
          >
            {/* A character has hundreds of numbers, so only the selected joint shows all of its. */}
            {(joint.width === 1 || joint === current) && (
              <JointSliders session={session} skeleton={skeleton} joint={joint} />
            )}
          </Row>
        )}
      />
    </>
  );
}
