import { Box3, Matrix4, Vector3 } from "three";
import type { Material, Shape } from "#v1/shape";
import { readTransform } from "../rig/geometry";
import { FIRST_WEIGHT, type Pose } from "../rig/joint";
import type { Model } from "../rig/model";
import { forwardKinematics, type Skeleton, type Skin } from "../rig/skeleton";
import { Bones } from "./bones";
import { Deformable } from "./deformable";
import { type Draw, isDeformed, visitHull, worldVertices } from "./draw";
import { PLAIN, WHITE } from "./palette";
import { SurfaceLibrary } from "./surface_library";

/** From axes with x to the rig's front and z up, to the world's. */
export function groundAxes(up: Vector3): Matrix4 {
  const front = Math.abs(up.z) > 0.7 ? new Vector3(1, 0, 0) : new Vector3(0, 0, 1);
  const left = up.clone().cross(front).normalize();
  return new Matrix4().makeBasis(left.clone().cross(up), left, up);
}

/** A model in one pose: what to draw, and where. It needs no GPU. */
export class Scene {
  readonly skeleton: Skeleton;
  readonly worldFromNode: Matrix4[];
  readonly draws: Draw[];
  /** By the name of their node. */
  readonly deformables = new Map<string, Deformable>();
  /** Around the hull, in the world. */
  readonly bounds = new Box3();
  /** Along the rig's up direction. */
  groundHeight = 0;
  /** Rises with each change of pose or shape. */
  version = 0;

  private readonly shapes: { draw: Draw; nodeFromSurface: Matrix4 }[] = [];
  private readonly skins = new Map<Skin, Matrix4[]>();
  private readonly materials: Map<string, Material>;
  private readonly library: SurfaceLibrary;
  private readonly bones: Bones;
  private readonly lowestAtRest: number;

  constructor(readonly model: Model) {
    const { skeleton } = model;
    this.skeleton = skeleton;
    this.worldFromNode = skeleton.nodes.map(() => new Matrix4());
    this.materials = new Map(model.rig.materials.map((material) => [material.name, material]));
    this.library = new SurfaceLibrary(model.meshes);
    forwardKinematics(skeleton, skeleton.restPose, this.worldFromNode);
    const inherited: string[] = [];
    for (const [node, { source, parent }] of skeleton.nodes.entries()) {
      inherited.push(source.material || (source.keepMaterials ? "" : (inherited[parent] ?? "")));
      for (const shape of source.shapes) {
        if (!shape.collision) this.addShape(node, shape, shape.material || inherited[node]);
      }
    }
    this.bones = new Bones(model, this.library);
    this.draws = [...this.shapes.map(({ draw }) => draw), ...this.bones.draws];
    this.placeDraws(skeleton.restPose);
    this.lowestAtRest = this.lowestPoint();
    this.pose(skeleton.restPose);
  }

  pose(pose: Pose): void {
    forwardKinematics(this.skeleton, pose, this.worldFromNode);
    this.placeDraws(pose);
    this.measure();
  }

  /** Gives a deformable mesh its vertices or, with none, its rest shape. */
  drape(node: string, fileVertices: number[] | undefined): void {
    this.deformables.get(node)?.drape(fileVertices);
    this.measure();
  }

  /** The frame of a node by name, or the world's for "". Undefined if the rig has no such node. */
  frameNamed(name: string): Matrix4 | undefined {
    return name ? this.worldFromNode[this.skeleton.nodeIndex.get(name) ?? -1] : new Matrix4();
  }

  /** Visits points whose hull holds all that is drawn. `visit` may change but not keep them. */
  visitHull(visit: (point: Vector3) => void): void {
    for (const draw of this.draws) visitHull(draw, visit);
  }

  private addShape(node: number, shape: Shape, material: string): void {
    const { name, skin, joint } = this.skeleton.nodes[node];
    const nodeFromShape = readTransform(shape.transform);
    const stretch = nodeFromShape.clone().premultiply(this.worldFromNode[node]).getMaxScaleOnAxis();
    const mesh = shape.geometry.case === "mesh" ? shape.geometry.value : undefined;
    const weightCount = Math.max(0, (joint?.width ?? 0) - FIRST_WEIGHT);
    const surfaces = this.library.surfacesOf(shape, this.skeleton.size / (stretch || 1));
    const draws = surfaces.map(({ surface, scale }, primitive) => {
      const own = this.materials.get(material || (mesh?.materials[primitive] ?? ""));
      const draw: Draw = {
        node,
        surface,
        material: own ?? (surface.colors.length > 0 ? WHITE : PLAIN),
        worldFromSurface: new Matrix4(),
        skin: skin && surface.influences > 0 ? this.posedSkin(skin) : undefined,
        morphWeights: Array(Math.min(weightCount, surface.morphTargets.length)).fill(0),
      };
      this.shapes.push({ draw, nodeFromSurface: nodeFromShape.clone().scale(scale) });
      return draw;
    });
    const rest = this.model.meshes.get(mesh?.hash ?? "")?.examples[0];
    if (rest && draws.length > 0) this.deformables.set(name, new Deformable(draws, rest.positions));
  }

  private posedSkin(skin: Skin): Draw["skin"] {
    const worldFromMesh = this.skins.get(skin) ?? skin.nodes.map(() => new Matrix4());
    this.skins.set(skin, worldFromMesh);
    return { nodes: skin.nodes, worldFromMesh };
  }

  private placeDraws(pose: Pose): void {
    for (const [{ nodes, nodeFromMesh }, worldFromMesh] of this.skins) {
      for (const [i, node] of nodes.entries()) {
        worldFromMesh[i].multiplyMatrices(this.worldFromNode[node], nodeFromMesh[i]);
      }
    }
    for (const { draw, nodeFromSurface } of this.shapes) {
      draw.worldFromSurface.multiplyMatrices(this.worldFromNode[draw.node], nodeFromSurface);
      const first = (this.skeleton.nodes[draw.node].joint?.offset ?? 0) + FIRST_WEIGHT;
      for (let i = 0; i < draw.morphWeights.length; ++i) draw.morphWeights[i] = pose[first + i];
    }
    this.bones.place(this.worldFromNode);
  }

  /** A skin's hull is too loose to stand it on, so its vertices count instead. */
  private lowestPoint(): number {
    const box = new Box3();
    const point = new Vector3();
    for (const frame of this.worldFromNode) box.expandByPoint(point.setFromMatrixPosition(frame));
    for (const { draw } of this.shapes) {
      if (isDeformed(draw)) box.union(new Box3().setFromArray(worldVertices(draw)));
      else visitHull(draw, (corner) => box.expandByPoint(corner));
    }
    return box.isEmpty() ? 0 : box.min.dot(this.skeleton.up);
  }

  private measure(): void {
    const { up, size, joints } = this.skeleton;
    this.bounds.makeEmpty();
    this.visitHull((point) => this.bounds.expandByPoint(point));
    if (this.bounds.isEmpty()) this.bounds.expandByPoint(new Vector3());
    const lowest = this.lowestAtRest;
    const restsAboveZero = lowest > -0.06 * size && lowest < size;
    // A capture rests with its hips at the origin, and its clips lift it onto a floor at 0.
    const isLifted =
      lowest < 0 && this.bounds.min.dot(up) > -0.15 * size && joints.some((j) => j.motionRoot);
    this.groundHeight = restsAboveZero || isLifted ? 0 : lowest;
    ++this.version;
  }
}
