import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";

/** Strokes on a grid of 24. */
const ICONS = {
  undo: "M9 5 4 10l5 5M4 10h10.5a5 5 0 0 1 0 10H11",
  redo: "m15 5 5 5-5 5M20 10H9.5a5 5 0 0 0 0 10H13",
  link: "m9 15 6-6M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M7 11l-1.5 1.5a4.2 4.2 0 0 0 6 6L13 17",
  download: "M12 4v11M7.5 11 12 15.5l4.5-4.5M5 20h14",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5Z",
  help: "M8.5 9a3.5 3.5 0 1 1 5.2 3c-1.1.7-1.7 1.2-1.7 2.5M12 19v.1",
  frame: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M12 12v.1",
  open: "M13 4h7v7M20 4l-9 9M9 5H4v15h15v-5",
  play: "M8 5v14l11-7Z",
  pause: "M8 5v14M16 5v14",
  stop: "M6.5 6.5h11v11h-11Z",
  loop: "M5 12v-1a4 4 0 0 1 4-4h10l-3-3M19 12v1a4 4 0 0 1-4 4H5l3 3",
  close: "m6 6 12 12M18 6 6 18",
};

export function Icon({ name }: { name: keyof typeof ICONS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface ButtonProps {
  /** What it shows or, with an icon, what it is called. */
  label: string;
  icon?: keyof typeof ICONS;
  hint?: string;
  pressed?: boolean;
  disabled?: boolean;
  class?: string;
  onClick(): void;
}

export function Button({ label, icon, hint, pressed, disabled, onClick, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${icon ? "quiet" : ""} ${rest.class ?? ""}`}
      aria-label={icon && label}
      aria-pressed={pressed}
      title={hint ?? (icon && label)}
      disabled={disabled}
      onClick={onClick}
    >
      {icon ? <Icon name={icon} /> : label}
    </button>
  );
}

export function Switch({
  state,
  ...rest
}: {
  state: Signal<boolean>;
  label: string;
  hint: string;
}) {
  const flip = () => {
    state.value = !state.value;
  };
  return <Button {...rest} pressed={state.value} onClick={flip} />;
}

export function Checkbox(props: { state: Signal<boolean>; children: ComponentChildren }) {
  const { state, children } = props;
  const flip = () => {
    state.value = !state.value;
  };
  return (
    <label class="checkbox">
      <input type="checkbox" checked={state.value} onChange={flip} />
      <span>{children}</span>
    </label>
  );
}

export function Search({ text, label }: { text: Signal<string>; label: string }) {
  return (
    <input
      type="search"
      class="search"
      aria-label={label}
      placeholder={label}
      value={text.value}
      onInput={(event) => {
        text.value = event.currentTarget.value;
      }}
    />
  );
}

interface EntryProps {
  label: string;
  action: string;
  secret?: boolean;
  disabled?: boolean;
  onEnter(text: string): void;
}

/** A line of text with a button that takes it. */
export function Entry({ label, action, secret, disabled, onEnter }: EntryProps) {
  const submit = (event: Event & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    const text = String(new FormData(event.currentTarget).get("text")).trim();
    event.currentTarget.reset();
    if (text) onEnter(text);
  };
  return (
    <form class="entry" onSubmit={submit}>
      <input
        name="text"
        type={secret ? "password" : "text"}
        aria-label={label}
        placeholder={label}
        autocomplete="off"
        maxLength={200}
        required
      />
      <button type="submit" class="button primary" disabled={disabled}>
        {action}
      </button>
    </form>
  );
}
