import { useEffect, useRef, useState } from "preact/hooks";
import type { Drag } from "../../api/drag";
import { type Joint, numbersOf, writeJointValue } from "../../rig/joint";
import type { Skeleton } from "../../rig/skeleton";
import { numbersFromFields, type SliderField, sliderFields } from "../../rig/slider_fields";
import type { Session } from "../../session/session";

function format({ unit, value, lower, upper }: SliderField): string {
  const decimals = unit === "degrees" || upper - lower > 50 ? 1 : 3;
  return (Number(value.toFixed(decimals)) || 0).toFixed(decimals);
}

interface SliderProps {
  name: string;
  field: SliderField;
  labelled: boolean;
  disabled: boolean;
  onMove(value: number): void;
  onEnd(): void;
}

function Slider({ name, field, labelled, disabled, onMove, onEnd }: SliderProps) {
  // What is being typed must not be overwritten by the poses that arrive meanwhile.
  const [typed, setTyped] = useState<string>();
  const enter = (input: HTMLInputElement) => {
    setTyped(undefined);
    if (!Number.isFinite(input.valueAsNumber)) return;
    onMove(input.valueAsNumber);
    onEnd();
  };
  return (
    <div class="slider">
      {labelled && <span class="note">{field.label}</span>}
      <input
        type="range"
        aria-label={name}
        min={field.lower}
        max={field.upper}
        step="any"
        value={field.value}
        disabled={disabled}
        onInput={({ currentTarget }) => onMove(currentTarget.valueAsNumber)}
        onChange={onEnd}
        onPointerUp={onEnd}
        onBlur={onEnd}
      />
      <input
        type="number"
        aria-label={`${name} as a number`}
        step="any"
        value={typed ?? format(field)}
        disabled={disabled}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onChange={({ currentTarget }) => enter(currentTarget)}
        onBlur={() => setTyped(undefined)}
      />
      <span class="unit">{field.unit === "degrees" ? "°" : ""}</span>
    </div>
  );
}

/** Moving a slider is a drag, so watchers see each step and undo takes it back whole. */
export function JointSliders(props: { session: Session; skeleton: Skeleton; joint: Joint }) {
  const { session, skeleton, joint } = props;
  const drag = useRef<Drag>();
  /** The sliders as the user has them, until the server has stored that. */
  const [held, setHeld] = useState<SliderField[]>();
  const end = () => {
    drag.current?.end(true);
    drag.current = undefined;
  };
  const begin = () => {
    const onEnd = () => {
      // One that has failed ends by itself. One that a newer drag has followed leaves that alone.
      if (drag.current === begun) drag.current = undefined;
      if (!drag.current) setHeld(undefined);
    };
    const begun: Drag = session.drag({ onEnd });
    return begun;
  };
  useEffect(() => () => drag.current?.end(true), []);
  const state = session.mirror.state.value;
  if (state?.model.skeleton !== skeleton) return null;
  const numbers = numbersOf(joint, state.pose);
  const fields = held ?? sliderFields(skeleton, joint, numbers);
  const move = (moved: SliderField, value: number) => {
    const next = fields.map((field) => (field === moved ? { ...field, value } : field));
    const values = next.map((field) => field.value);
    const joints = {
      [joint.name]: writeJointValue(joint, numbersFromFields(joint, values, numbers)),
    };
    setHeld(next);
    drag.current ??= begin();
    drag.current.move({
      joints,
      problem: session.avoidsCollisions.value ? { collisions: {} } : undefined,
    });
  };
  return (
    <>
      {fields.map((field, i) => (
        <Slider
          key={i}
          name={fields.length > 1 ? `${joint.name} ${field.label}` : joint.name}
          field={field}
          labelled={fields.length > 1}
          disabled={!session.canEdit.value}
          onMove={(value) => move(field, value)}
          onEnd={end}
        />
      ))}
    </>
  );
}
