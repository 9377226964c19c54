import { create } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";
import { Matrix4, type Vector2 } from "three";
import { CollisionsSchema } from "#v1/collision";
import { GrabMotion, GrabService } from "#v1/grab_service";
import type { Goal } from "#v1/ik";
import type { DragRequest, DragResponse } from "#v1/pose_service";
import type { Channel } from "../api/channel";
import type { Drag } from "../api/drag";
import { writeVector } from "../rig/geometry";
import type { Scene } from "../scene/scene";
import type { Session } from "../session/session";
import type { Draggable, PosingContext } from "./draggable";
import { movedGoal, shortfall } from "./goals";
import { HandleTracker } from "./handle";
import { moveHandle } from "./mesh_handles";

const MOTIONS = { dot: GrabMotion.PULL, arrow: GrabMotion.SLIDE, ring: GrabMotion.TURN };

/** Where in its style the last drag ended. The next goes on from there, instead of jumping. */
export interface StyleMemory {
  last?: { rigId: string; name: string; latent: number[]; revision: bigint };
}

interface Plan {
  step: DragRequest;
  leadingGoal: number;
  /** The goal that follows the pointer, and its reference, as they were when grabbed. */
  start: Goal;
  worldFromReference: Matrix4;
}

/**
 * Turns the path of a pointer that holds a draggable into the steps of a drag. The server says what
 * the first step is, and each later one differs from it in one target.
 */
export class Gesture {
  /** What the last step asked for. Undefined for a mesh. */
  readonly goal = signal<Goal | undefined>(undefined);
  /** Why the server's answer falls short of that. Empty if it does not. */
  readonly shortfall = signal("");
  private readonly scene: Scene;
  private readonly tracker: HandleTracker;
  private readonly drag: Drag;
  private plan?: Plan;

  constructor(
    private readonly session: Session,
    { scene, camera }: PosingContext,
    readonly draggable: Draggable,
    pointer: Vector2,
    private readonly styles: StyleMemory,
    onEnd: () => void,
  ) {
    this.scene = scene;
    this.tracker = new HandleTracker(draggable.handle, camera, pointer);
    const nodeFromWorld = scene.worldFromNode[draggable.node].clone().invert();
    const point = draggable.handle.origin.clone().applyMatrix4(nodeFromWorld);
    // A node that is scaled flat has no coordinates for the point, and is held by its origin.
    const held = Number.isFinite(point.lengthSq()) ? writeVector(point) : undefined;
    this.drag = session.drag({
      prepare: draggable.mesh ? undefined : (channel, rig) => this.planGrab(channel, rig, held),
      onReply: (reply) => this.takeReply(reply),
      onEnd,
    });
  }

  follow(pointer: Vector2): void {
    this.tracker.follow(pointer);
    this.sendStep();
  }

  end(keep: boolean): void {
    this.drag.end(keep);
  }

  private async planGrab(channel: Channel, rig: string, point?: ReturnType<typeof writeVector>) {
    const { session, draggable } = this;
    const { step, leadingGoal } = await channel.call(GrabService.method.planGrab, {
      rig,
      node: this.scene.skeleton.nodes[draggable.node].name,
      point,
      motion: MOTIONS[draggable.handle.shape],
      pin: draggable.pin?.name,
      natural: session.natural.value,
      onFloor: session.onFloor.value,
      style: this.styleChoice(),
    });
    const start = step?.pins[0]?.goal ?? step?.problem?.goals[leadingGoal];
    if (!step?.problem || !start) throw new Error("the server's grab holds nothing");
    if (session.avoidsCollisions.value) step.problem.collisions = create(CollisionsSchema);
    const worldFromReference = this.scene.frameNamed(start.relativeTo)?.clone() ?? new Matrix4();
    this.plan = { step, leadingGoal, start, worldFromReference };
    this.sendStep();
  }

  private styleChoice() {
    const name = this.session.style.value;
    const { last } = this.styles;
    const state = this.session.mirror.state.value;
    const resumes =
      last?.name === name && state?.rigId === last.rigId && state.revision <= last.revision;
    return name ? { name, latent: resumes ? last.latent : [] } : undefined;
  }

  private sendStep(): void {
    const { plan, draggable } = this;
    const { motion } = this.tracker;
    if (draggable.mesh) this.drag.move({ meshes: [moveHandle(draggable.mesh, motion.shift)] });
    if (!plan) return;
    const goal = movedGoal(plan.start, plan.worldFromReference, motion, draggable.handle.axis);
    const { pins, problem } = plan.step;
    if (pins.length > 0) pins[0].goal = goal;
    else if (problem) problem.goals[plan.leadingGoal] = goal;
    this.goal.value = goal;
    this.drag.move(plan.step);
  }

  private takeReply(reply: DragResponse): void {
    if (!this.plan) return;
    const { step, leadingGoal } = this.plan;
    if (reply.ended) {
      if (!reply.committed) this.styles.last = undefined;
      return;
    }
    const ownGoals = step.problem?.goals.length ?? 0;
    const index = step.pins[0] ? ownGoals + reply.pins.indexOf(step.pins[0].name) : leadingGoal;
    this.shortfall.value = shortfall(reply, index, this.scene.skeleton.size);
    const [name, latent] = [step.problem?.style?.name, reply.answer?.style?.latent];
    // The drag is about to make one more revision.
    const revision = reply.revision + 1n;
    this.styles.last = name && latent ? { rigId: reply.rigId, name, latent, revision } : undefined;
  }
}
