import { Vector2 } from "three";
import type { Draggable } from "../posing/draggable";
import type { Viewport } from "./viewport";

const LONGEST_CLICK_PT = 3;
const FINGER_REACH = 2;

/** The first pointer that is down. */
interface Press {
  place: Vector2;
  reach: number;
  mode: "pose" | "orbit" | "pan";
  draggable?: Draggable;
  mayClick: boolean;
  moved: boolean;
}

/** Mouse, pen and touch. A press goes to posing if it lands on a draggable, else to the camera. */
export class PointerInput {
  private readonly pointers = new Map<number, Vector2>();
  private press?: Press;
  private hoverPlace?: Vector2;

  /** In an `embedded` page the wheel scrolls the page around it, until the scene is clicked. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly viewport: Viewport,
    private readonly embedded: boolean,
  ) {
    canvas.addEventListener("pointerdown", (event) => this.onDown(event));
    canvas.addEventListener("pointermove", (event) => this.onMove(event));
    canvas.addEventListener("pointerup", (event) => this.onUp(event, true));
    canvas.addEventListener("pointercancel", (event) => this.onUp(event, false));
    canvas.addEventListener("pointerleave", () => this.hover(undefined));
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  private placeOf({ clientX, clientY }: MouseEvent): Vector2 {
    const { left, top } = this.canvas.getBoundingClientRect();
    return new Vector2(clientX - left, clientY - top);
  }

  private onDown(event: PointerEvent): void {
    const place = this.placeOf(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.canvas.focus({ preventScroll: true });
    this.pointers.set(event.pointerId, place);
    this.hoverPlace = undefined;
    if (this.pointers.size > 1) {
      // The first finger was the start of a pinch, and did not mean what it touched.
      this.viewport.poser.release(false);
      this.press = undefined;
      return;
    }
    const reach = event.pointerType === "touch" ? FINGER_REACH : 1;
    const pans = event.button === 2 || event.shiftKey;
    const mayClick = event.button === 0 && !pans;
    const draggable = mayClick ? this.viewport.poser.targetAt(place, reach).draggable : undefined;
    const mode = draggable ? "pose" : pans ? "pan" : "orbit";
    this.press = { place, reach, mode, draggable, mayClick, moved: false };
  }

  private onMove(event: PointerEvent): void {
    const [from, to] = [this.pointers.get(event.pointerId), this.placeOf(event)];
    if (!from) {
      if (event.pointerType !== "touch") this.hover(to);
      return;
    }
    this.pointers.set(event.pointerId, to);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) this.pinch(from, to, other);
    else if (this.press) this.dragTo(this.press, from, to);
  }

  private dragTo(press: Press, from: Vector2, to: Vector2): void {
    const { poser, navigation } = this.viewport;
    if (!press.moved) {
      if (to.distanceTo(press.place) <= press.reach * LONGEST_CLICK_PT) return;
      press.moved = true;
      poser.hover(undefined);
      if (press.draggable) poser.grab(press.draggable, press.place);
    }
    if (press.mode === "pose") poser.gesture.peek()?.follow(to);
    else if (press.mode === "pan") navigation.move((camera) => camera.slid(from, to));
    else navigation.move((camera) => camera.orbited(to.clone().sub(from)));
  }

  private pinch(from: Vector2, to: Vector2, other: Vector2): void {
    const factor = Math.max(from.distanceTo(other), 1) / Math.max(to.distanceTo(other), 1);
    const middle = (place: Vector2) => place.clone().lerp(other, 0.5);
    this.viewport.navigation.move((camera) => camera.slid(middle(from), middle(to), factor));
  }

  private onUp(event: PointerEvent, meant: boolean): void {
    const { press } = this;
    this.pointers.delete(event.pointerId);
    this.press = undefined;
    if (press?.moved) this.viewport.poser.release(meant);
    else if (press?.mayClick && meant) this.viewport.poser.click(press.place, press.reach);
  }

  private onWheel(event: WheelEvent): void {
    if (this.embedded && !event.ctrlKey && !document.hasFocus()) return;
    event.preventDefault();
    // The camera holds still under a drag.
    if (this.viewport.poser.gesture.peek()) return;
    const deltaPt = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    // A pinch on a touchpad comes as a wheel with Ctrl, in much smaller steps.
    const zoom = Math.max(-0.5, Math.min(0.5, deltaPt * (event.ctrlKey ? 0.01 : 0.0012)));
    const place = this.placeOf(event);
    this.viewport.poser.hover(undefined);
    this.viewport.navigation.move((camera) => camera.slid(place, place, Math.exp(zoom)));
  }

  /** Picking waits for the last event of a frame. */
  private hover(place: Vector2 | undefined): void {
    const { poser } = this.viewport;
    const waiting = this.hoverPlace !== undefined;
    this.hoverPlace = place;
    if (!place) poser.hover(undefined);
    if (!place || waiting) return;
    requestAnimationFrame(() => {
      if (this.hoverPlace) poser.hover(this.hoverPlace);
      this.hoverPlace = undefined;
    });
  }
}
