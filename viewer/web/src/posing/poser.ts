import { type ReadonlySignal, signal } from "@preact/signals";
import type { Vector2 } from "three";
import { applyMesh } from "../session/commands";
import type { Session } from "../session/session";
import { type Draggable, type PosingContext, type Target, targetAt } from "./draggable";
import { Gesture, type StyleMemory } from "./gesture";
import { moveHandle } from "./mesh_handles";

/** Turns hovers, clicks and drags in the scene into selections and calls. */
export class Poser {
  readonly hovered = signal<(Target & { pointer: Vector2 }) | undefined>(undefined);
  readonly gesture = signal<Gesture | undefined>(undefined);
  private readonly styles: StyleMemory = {};

  constructor(
    private readonly session: Session,
    private readonly context: ReadonlySignal<PosingContext | undefined>,
  ) {
    // Nodes are numbered anew in another model.
    session.model.subscribe(() => {
      this.release(false);
      this.hovered.value = undefined;
    });
  }

  targetAt(pointer: Vector2, reach: number): Target {
    const context = this.context.peek();
    return context ? targetAt(context, pointer, reach) : { node: -1 };
  }

  hover(pointer: Vector2 | undefined): void {
    this.hovered.value = pointer && { ...this.targetAt(pointer, 1), pointer };
  }

  click(pointer: Vector2, reach: number): void {
    const context = this.context.peek();
    if (!context) return;
    // A gizmo is for dragging, so a click on it means the part behind it, if there is one.
    const { node, draggable } = targetAt({ ...context, selectedNode: -1 }, pointer, reach);
    const onGizmo = this.targetAt(pointer, reach).draggable?.gizmoPart !== undefined;
    if (node >= 0 || !onGizmo) this.session.select(node);
    const mesh = draggable?.mesh;
    if (onGizmo || mesh?.newVertex === undefined) return;
    // With the weights as they are, the new handle leaves the shape alone.
    const weights = context.deformations.find((each) => each.node === mesh.node)?.weights ?? [];
    applyMesh(this.session, { ...moveHandle(mesh), weights });
  }

  grab(draggable: Draggable, pointer: Vector2): void {
    const context = this.context.peek();
    if (!context?.scene.worldFromNode[draggable.node] || this.gesture.peek()) return;
    this.hovered.value = undefined;
    this.session.select(draggable.mesh ? -1 : draggable.node);
    const gesture = new Gesture(this.session, context, draggable, pointer, this.styles, () => {
      if (this.gesture.peek() === gesture) this.gesture.value = undefined;
    });
    this.gesture.value = gesture;
  }

  release(keep: boolean): void {
    this.gesture.peek()?.end(keep);
    this.gesture.value = undefined;
  }
}
