import { useSignal } from "@preact/signals";
import type { Page } from "../../page";
import { Search } from "../controls";
import { Row, SearchedRows } from "./rows";

export function Nodes({ page: { session } }: { page: Page }) {
  const search = useSignal("");
  const nodes = session.model.value?.skeleton.nodes;
  if (!nodes) return null;
  const current = nodes[session.selectedNode.value];
  const pinned = new Set(session.pins.value?.map(({ goal }) => goal?.node));
  return (
    <>
      <Search text={search} label="Search nodes" />
      <SearchedRows
        items={nodes}
        search={search.value}
        current={current}
        row={(node, shortName) => (
          <Row
            key={node.name}
            name={shortName}
            note={pinned.has(node.name) ? "pinned" : ""}
            indent={search.value ? 0 : node.depth}
            current={node === current}
            onClick={() => {
              session.selection.value = node.name;
            }}
          />
        )}
      />
    </>
  );
}
