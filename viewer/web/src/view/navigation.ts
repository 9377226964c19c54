import { signal } from "@preact/signals";
import { Matrix4, Vector2, Vector3 } from "three";
import { originOf } from "../rig/geometry";
import { Camera, type Hull } from "../scene/camera";
import { visitHull } from "../scene/draw";
import { groundAxes, type Scene } from "../scene/scene";
import type { Link } from "../session/link";

/** The share of the picture that a framed rig takes up. */
const FILL = 0.7;

/** The camera, and the ways in which it is placed. */
export class Navigation {
  readonly camera = signal(Camera.over(new Matrix4(), 1, new Vector2(1, 1)));
  /** A person has chosen the view, here or in the link, so the address should keep it. */
  readonly chosen = signal(false);
  private framedRigId = "";
  private fill = FILL;
  private lastMiddle?: Vector3;

  constructor(private linked: Link["camera"]) {}

  move(change: (camera: Camera) => Camera): void {
    this.camera.value = change(this.camera.peek());
    this.chosen.value = true;
  }

  /** A view that nobody has chosen goes on fitting the rig, as when a phone's sheet opens. */
  resize(sizePt: Vector2, scene: Scene | undefined): void {
    const before = this.camera.peek();
    if (before.placement.sizePt.equals(sizePt)) return;
    const camera = before.with({ sizePt });
    this.camera.value =
      scene && !this.chosen.peek()
        ? camera.framing((visit) => scene.visitHull(visit), this.fill, camera.placement.target)
        : camera;
  }

  /** Frames a rig that is new. An edit leaves the camera where it is, unless it no longer suits. */
  meet(scene: Scene, rigId: string, selectedNode: number): void {
    const { up, size } = scene.skeleton;
    const { worldFromGround, rigSize, sizePt } = this.camera.peek().placement;
    const suits = worldFromGround.equals(groundAxes(up)) && Math.abs(Math.log2(size / rigSize)) < 2;
    if (rigId === this.framedRigId && suits) return;
    const camera = Camera.over(groundAxes(up), size, sizePt);
    const hull: Hull = (visit) => scene.visitHull(visit);
    const selected = scene.worldFromNode[selectedNode];
    // A rig that lies off centre may come nearer the edge with its far side.
    this.fill = selected ? FILL + 0.15 : FILL;
    this.camera.value = this.linked
      ? camera.lookingAt(this.linked.eye, this.linked.target)
      : camera.framing(hull, this.fill, selected && originOf(selected));
    this.chosen.value = this.linked !== undefined;
    this.framedRigId = rigId;
    this.linked = this.lastMiddle = undefined;
  }

  /** The node and all below it or, for -1, the whole rig. */
  frame(scene: Scene, node: number): void {
    const [first, end] = node < 0 ? [0, Infinity] : [node, scene.skeleton.nodes[node].subtreeEnd];
    const hull: Hull = (visit) => {
      for (const frame of node < 0 ? [] : scene.worldFromNode.slice(first, end)) {
        visit(originOf(frame));
      }
      for (const draw of scene.draws) {
        if (draw.node >= first && draw.node < end) visitHull(draw, visit);
      }
    };
    this.move((camera) => camera.framing(hull, FILL));
  }

  /** Goes along with a body that a clip would carry out of view, as if on a leash. */
  follow(scene: Scene, played: boolean): void {
    const camera = this.camera.peek();
    const { target, distance } = camera.placement;
    const [middle, last] = [scene.bounds.getCenter(new Vector3()), this.lastMiddle];
    this.lastMiddle = middle;
    if (!played || !last) return;
    const stray = (point: Vector3) => point.clone().sub(target).projectOnPlane(scene.skeleton.up);
    const leash = Math.max(stray(last).length(), 0.5 * distance * camera.halfExtent.x);
    const excess = stray(middle).length() - leash;
    if (excess <= 0) return;
    this.camera.value = camera.with({ target: stray(middle).setLength(excess).add(target) });
  }
}
