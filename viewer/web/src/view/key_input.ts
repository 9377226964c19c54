import { Vector2 } from "three";
import type { Page } from "../page";
import { gizmoDraggables } from "../posing/draggable";
import { VIEWS } from "../scene/camera";
import { removeHandle, resetPose, togglePin, undoOrRedo } from "../session/commands";

const STEP_PT = 8;

const ARROWS: Record<string, Vector2 | undefined> = {
  ArrowLeft: new Vector2(-1, 0),
  ArrowRight: new Vector2(1, 0),
  ArrowUp: new Vector2(0, -1),
  ArrowDown: new Vector2(0, 1),
};

const VIEW_KEYS = {
  0: "default",
  1: "front",
  2: "back",
  3: "left",
  4: "right",
  7: "top",
  8: "bottom",
} as const;

function plainKeys({ session, viewport, playhead, dialog }: Page): Map<string, () => void> {
  const { navigation, poser, context } = viewport;
  const frame = (node: number) => context.value && navigation.frame(context.value.scene, node);
  const zoom = (factor: number) => () =>
    navigation.move((camera) => camera.with({ distance: factor * camera.placement.distance }));
  const views = Object.entries(VIEW_KEYS).map(([key, view]) => {
    const [azimuthRad, elevationRad] = VIEWS[view];
    return [key, () => navigation.move((camera) => camera.with({ azimuthRad, elevationRad }))];
  });
  const actions: Record<string, () => void> = {
    ...Object.fromEntries(views),
    f: () => frame(session.selectedNode.value),
    a: () => frame(-1),
    "+": zoom(0.85),
    "=": zoom(0.85),
    "-": zoom(1 / 0.85),
    p: () => togglePin(session),
    r: () => resetPose(session),
    d: () => {
      session.avoidsCollisions.value = !session.avoidsCollisions.value;
    },
    " ": () => playhead.playOrPause(),
    "?": () => {
      dialog.value = "help";
    },
    delete: () => {
      const mesh = poser.hovered.value?.draggable?.mesh;
      if (mesh && mesh.newVertex === undefined) removeHandle(session, mesh.node, mesh.name);
    },
    escape: () => session.select(-1),
  };
  return new Map(Object.entries(actions));
}

/** Whether the element has its own use for the key. */
function keepsKey(target: EventTarget | null, key: string): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.closest("dialog, select, input:not([type=range])")) return true;
  return key === " " && target.closest("button") !== null;
}

export function listenToKeys(page: Page, canvas: HTMLCanvasElement): void {
  const { poser, navigation, context } = page.viewport;
  const actions = plainKeys(page);
  /** While arrow keys are down, they stand for a pointer that drags the selection. */
  let pointer: Vector2 | undefined;
  const letGo = (keep: boolean) => {
    if (pointer || !keep) poser.release(keep);
    pointer = undefined;
  };
  const onArrow = (direction: Vector2, orbits: boolean) => {
    const dot = context.value?.canEdit && !orbits && gizmoDraggables(context.value).at(-1);
    if (dot && !poser.gesture.value) {
      pointer = context.value?.camera.project(dot.handle.origin);
      if (pointer) poser.grab(dot, pointer.clone());
    }
    if (pointer) poser.gesture.value?.follow(pointer.addScaledVector(direction, STEP_PT));
    if (poser.gesture.value) return;
    navigation.move((camera) => camera.orbited(direction.clone().multiplyScalar(2 * STEP_PT)));
  };
  const actionFor = (event: KeyboardEvent) => {
    const [key, direction] = [event.key.toLowerCase(), ARROWS[event.key]];
    const command = event.ctrlKey || event.metaKey;
    if (event.altKey || keepsKey(event.target, key)) return undefined;
    if (direction) return event.target === canvas && (() => onArrow(direction, event.shiftKey));
    if (poser.gesture.value)
      return (key === "escape" || (command && key === "z")) && (() => letGo(false));
    if (!command) return actions.get(key);
    const which = key === "y" || event.shiftKey ? "redo" : "undo";
    return (key === "z" || key === "y") && (() => undoOrRedo(page.session, which));
  };
  addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  addEventListener("keyup", (event) => ARROWS[event.key] && letGo(true));
  canvas.addEventListener("blur", () => letGo(true));
}
