import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Button } from "../controls";

const MOST_ROWS = 300;

interface RowProps {
  name: string;
  /** Quiet text at the right. */
  note?: string;
  current?: boolean;
  disabled?: boolean;
  indent?: number;
  onClick?(): void;
  /** Without it there is no button for that. */
  onRemove?: (() => void) | false;
  children?: ComponentChildren;
}

/** A line of a list. It comes into sight when it becomes the current one. */
export function Row(props: RowProps) {
  const { name, note, current, disabled, indent = 0, onClick, onRemove } = props;
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    const [row, list] = [item.current, item.current?.closest(".tab-content")];
    if (!current || !row || !list) return;
    // scrollIntoView would also scroll the page around an iframe.
    const [inner, outer] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
    if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
    list.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
  }, [current]);
  return (
    <li ref={item} class={current ? "row current" : "row"}>
      <div class="head">
        <button
          type="button"
          aria-current={current}
          disabled={disabled}
          title={name}
          onClick={onClick}
        >
          <span class="name" style={{ paddingLeft: `${Math.min(indent, 14) * 8}px` }}>
            {name}
          </span>
          {note && <span class="note">{note}</span>}
        </button>
        {onRemove && <Button icon="close" label={`Remove ${name}`} onClick={onRemove} />}
      </div>
      {props.children}
    </li>
  );
}

/** Many characters put one word, such as "mixamorig:", before every bone's name. */
function withoutNamespace(items: { name: string }[]): (name: string) => string {
  const namespace = /^\w+:(?=.)/;
  const used = new Set(items.flatMap(({ name }) => namespace.exec(name)?.[0] ?? []));
  return (name) => (used.size === 1 ? name.replace(namespace, "") : name);
}

/** Rows for the items whose names hold the search. A long list shows those round the current one. */
export function SearchedRows<Item extends { name: string }>(props: {
  items: Item[];
  search: string;
  current?: Item;
  row(item: Item, shortName: string): ComponentChildren;
}) {
  const search = props.search.toLowerCase();
  const found = props.items.filter(({ name }) => name.toLowerCase().includes(search));
  const at = props.current ? found.indexOf(props.current) : -1;
  const first = at < MOST_ROWS ? 0 : at - MOST_ROWS / 2;
  const shorten = withoutNamespace(props.items);
  const shown = found.slice(first, first + MOST_ROWS);
  return (
    <>
      <ul>{shown.map((item) => props.row(item, shorten(item.name)))}</ul>
      {found.length === 0 && <p class="hint">None found.</p>}
      {shown.length < found.length && (
        <p class="hint">Search to find {found.length - shown.length} more.</p>
      )}
    </>
  );
}
