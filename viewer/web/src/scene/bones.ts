// Bones, for the parts of a rig that have nothing else to show: a capture, or a missing mesh.
import { MathUtils, Matrix4, Vector3 } from "three";
import type { Material } from "#v1/shape";
import { originOf } from "../rig/geometry";
import type { Model } from "../rig/model";
import type { Skeleton } from "../rig/skeleton";
import type { Draw } from "./draw";
import { BONE, JOINT } from "./palette";
import type { Surface } from "./surface";
import type { SurfaceLibrary } from "./surface_library";
import { capsule, unitBone } from "./tessellate";

// As fractions of the rig's size.
const SHORTEST_BONE = 1e-4;
const LONGEST_SLIDE = 0.2;
const WIDEST_BONE = 0.02;
const SMALLEST_BALL = 0.0025;
const LARGEST_BALL = 0.011;

function findBareNodes({ skeleton: { nodes }, meshes }: Model): boolean[] {
  const present = nodes.map(({ source }) =>
    source.shapes
      .filter((shape) => !shape.collision)
      .map(({ geometry }) => geometry.case !== "mesh" || meshes.has(geometry.value.hash)),
  );
  const drawn = present.map((shapes) => shapes.includes(true));
  for (const skin of new Set(nodes.filter((_, i) => drawn[i]).map((node) => node.skin))) {
    for (const node of skin?.nodes ?? []) drawn[node] = true;
  }
  if (!drawn.includes(true)) return nodes.map(() => true);
  const drawnBefore = [0];
  for (const [i, isDrawn] of drawn.entries()) drawnBefore.push(drawnBefore[i] + Number(isDrawn));
  const bare: boolean[] = [];
  for (const [i, { parent, subtreeEnd, joint }] of nodes.entries()) {
    // A lone empty node, such as a camera or a tool frame, is no skeleton.
    const emptyLimb = drawnBefore[subtreeEnd] === drawnBefore[i] && subtreeEnd > i + 1;
    const headsLimb = emptyLimb && joint !== undefined && joint.kind !== "fixed";
    const continuesLimb = parent >= 0 && bare[parent] && !drawn[i];
    bare.push(present[i].includes(false) || headsLimb || continuesLimb);
  }
  return bare;
}

/** A bone to a body that roams, as hips do in a capture, would stretch across the scene. */
function roams({ nodes, size }: Skeleton, worldFromNode: Matrix4[], node: number): boolean {
  const { joint, parent, parentFromJoint } = nodes[node];
  if (joint?.motionRoot) return true;
  const belowRoot = nodes[parent].parent < 0 || nodes[parent].joint?.motionRoot;
  if (!belowRoot || (joint?.kind !== "free" && joint?.kind !== "character")) return false;
  const atRest = new Vector3().fromArray(joint.rest).applyMatrix4(parentFromJoint);
  atRest.applyMatrix4(worldFromNode[parent]);
  return atRest.distanceTo(originOf(worldFromNode[node])) > LONGEST_SLIDE * size;
}

function placeBone(worldFromBone: Matrix4, worldFromHead: Matrix4, span: Vector3, radius: number) {
  const along = span.clone().normalize();
  const across = new Vector3();
  // The first axis that is well clear of the bone. The clearest would flicker between two.
  for (let axis = 0; axis < 3 && across.length() < 0.6; ++axis) {
    across.setFromMatrixColumn(worldFromHead, axis).normalize().cross(along).negate();
  }
  across.setLength(radius);
  worldFromBone.makeBasis(across, along.cross(across), span).copyPosition(worldFromHead);
}

export class Bones {
  private readonly balls: Draw[] = [];
  /** By the node that each leads to. */
  private readonly bones = new Map<number, Draw>();
  private readonly skeleton: Skeleton;

  constructor(model: Model, library: SurfaceLibrary) {
    this.skeleton = model.skeleton;
    const bare = findBareNodes(model);
    const draw = (node: number, surface: Surface, material: Material): Draw => {
      return { node, surface, material, worldFromSurface: new Matrix4(), morphWeights: [] };
    };
    for (const [node, { parent }] of this.skeleton.nodes.entries()) {
      if (bare[node]) this.balls.push(draw(node, library.made(capsule, 1, 0, 16), JOINT));
      if (bare[parent]) this.bones.set(node, draw(parent, library.made(unitBone), BONE));
    }
  }

  get draws(): Draw[] {
    return [...this.bones.values(), ...this.balls];
  }

  place(worldFromNode: Matrix4[]): void {
    const { size } = this.skeleton;
    const widest = new Map<number, number>();
    for (const [node, bone] of this.bones) {
      const span = originOf(worldFromNode[node]).sub(originOf(worldFromNode[bone.node]));
      bone.hidden =
        span.length() < SHORTEST_BONE * size || roams(this.skeleton, worldFromNode, node);
      if (bone.hidden) continue;
      const radius = Math.min(0.14 * span.length(), WIDEST_BONE * size);
      widest.set(node, radius).set(bone.node, Math.max(widest.get(bone.node) ?? 0, radius));
      placeBone(bone.worldFromSurface, worldFromNode[bone.node], span, radius);
    }
    for (const { node, worldFromSurface } of this.balls) {
      const wanted = 0.7 * (widest.get(node) ?? 0);
      const radius = MathUtils.clamp(wanted, SMALLEST_BALL * size, LARGEST_BALL * size);
      worldFromSurface.makeScale(radius, radius, radius).copyPosition(worldFromNode[node]);
    }
  }
}
