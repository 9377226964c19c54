import { Matrix4, Vector3 } from "three";
import type { Mimic } from "#v1/joint";
import { type Node, type Rig, type Skin as SkinMessage, UpAxis } from "#v1/rig";
import type { NodeInfo } from "#v1/rig_service";
import { readTransform } from "./geometry";
import { type Joint, jointMotion, type Pose, readJoint } from "./joint";

export interface Skin {
  nodes: number[];
  nodeFromMesh: Matrix4[];
}

export interface SkeletonNode {
  /** The full name, instance path included. */
  name: string;
  /** -1 for a root. */
  parent: number;
  depth: number;
  /** The node's descendants are those after it and before this index. */
  subtreeEnd: number;
  parentFromJoint: Matrix4;
  joint?: Joint;
  /** Some joint at or above it can move. */
  movable: boolean;
  skin?: Skin;
  /** Its shapes and material. Instances of one part share it. */
  source: Node;
}

/** A rig flattened, parents first, in the server's own order. */
export interface Skeleton {
  nodes: SkeletonNode[];
  nodeIndex: Map<string, number>;
  joints: Joint[];
  restPose: Float64Array;
  up: Vector3;
  /** The length that cameras and tolerances follow. */
  size: number;
}

/** The rig's own graph, or one use of a part. */
interface Instance {
  prefix: string;
  graph: { nodes: Node[]; skins: SkinMessage[] };
}

function instancesOf(rig: Rig): Instance[] {
  const parts = new Map(rig.parts.map((part) => [part.name, part]));
  const instances: Instance[] = [{ prefix: "", graph: rig }];
  // The loop also visits those that it adds.
  for (const { prefix, graph } of instances) {
    for (const node of graph.nodes) {
      const part = parts.get(node.part);
      if (part) instances.push({ prefix: `${prefix}${node.name}/`, graph: part });
    }
  }
  return instances;
}

function sourcesByName(rig: Rig, nodeIndex: Map<string, number>) {
  const sources = new Map<string, { source: Node; skin?: Skin }>();
  for (const { prefix, graph } of instancesOf(rig)) {
    const skins = new Map<string, Skin>();
    for (const skin of graph.skins) {
      skins.set(skin.name, {
        nodes: skin.nodes.map((name) => nodeIndex.get(prefix + name) ?? 0),
        nodeFromMesh: skin.nodes.map((_, i) => readTransform(skin.inverseBinds[i])),
      });
    }
    for (const source of graph.nodes) {
      sources.set(prefix + source.name, { source, skin: skins.get(source.skin) });
    }
  }
  return sources;
}

/** Multiplies out each chain of mimics. The server has refused cycles. */
function followMimics(joints: Joint[], mimics: Map<string, Mimic>): void {
  for (const joint of joints) {
    for (let mimic = mimics.get(joint.name); mimic; mimic = mimics.get(mimic.leader)) {
      joint.shift += joint.scale * mimic.offset;
      joint.scale *= mimic.multiplier ?? 1;
    }
  }
}

function upVector(axis: UpAxis): Vector3 {
  return new Vector3().setComponent(axis === UpAxis.X ? 0 : axis === UpAxis.Y ? 1 : 2, 1);
}

/** Joins a rig's structure, which has the shapes, to DescribeRig's nodes, which have the layout. */
export function buildSkeleton(rig: Rig, described: NodeInfo[], size: number): Skeleton {
  const nodeIndex = new Map(described.map((info, index) => [info.name, index]));
  const sources = sourcesByName(rig, nodeIndex);
  const mimics = new Map<string, Mimic>();
  const nodes: SkeletonNode[] = [];
  for (const [index, info] of described.entries()) {
    const found = sources.get(info.name);
    if (!found) throw new Error(`the rig's structure lacks the node '${info.name}'`);
    if (info.joint?.mimic) mimics.set(info.joint.name, info.joint.mimic);
    const joint = info.joint && info.layout && readJoint(info.joint, info.layout, index);
    const parent = nodeIndex.get(info.parent) ?? -1;
    nodes.push({
      name: info.name,
      parent,
      depth: parent < 0 ? 0 : nodes[parent].depth + 1,
      subtreeEnd: index + 1,
      parentFromJoint: readTransform(info.transform),
      joint,
      movable: (joint && joint.kind !== "fixed") || (parent >= 0 && nodes[parent].movable),
      ...found,
    });
  }
  for (const { parent, subtreeEnd } of [...nodes].reverse()) {
    if (parent >= 0) nodes[parent].subtreeEnd = Math.max(nodes[parent].subtreeEnd, subtreeEnd);
  }
  const joints = nodes.flatMap((node) => node.joint ?? []);
  followMimics(joints, mimics);
  const restPose = Float64Array.from(joints.flatMap((joint) => (joint.width ? joint.rest : [])));
  return { nodes, nodeIndex, joints, restPose, up: upVector(rig.upAxis), size };
}

const jointFromNode = new Matrix4();

/** Fills `worldFromNode`, which has a matrix for each node. */
export function forwardKinematics(skeleton: Skeleton, pose: Pose, worldFromNode: Matrix4[]): void {
  skeleton.nodes.forEach(({ parent, parentFromJoint, joint }, index) => {
    const frame = worldFromNode[index].copy(parentFromJoint);
    if (parent >= 0) frame.premultiply(worldFromNode[parent]);
    if (joint) frame.multiply(jointMotion(joint, pose, jointFromNode));
  });
}
