// The changes that both keys and buttons make.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { MeshProblemSchema } from "#v1/deformation";
import { HistoryService } from "#v1/history_service";
import { KinematicsService } from "#v1/kinematics_service";
import { MeshService } from "#v1/mesh_service";
import { PoseService } from "#v1/pose_service";
import { capitalised } from "../api/errors";
import type { Session } from "./session";

export type MeshStep = MessageInitShape<typeof MeshProblemSchema>;

export function undoOrRedo(session: Session, which: "undo" | "redo"): void {
  session.change(async (channel, rig) => {
    const { undo, redo } = HistoryService.method;
    const { change } = await (which === "undo"
      ? channel.call(undo, { rig })
      : channel.call(redo, { rig }));
    if (change) session.notices.show({ text: capitalised(change.summary) });
  });
}

/** The selection and all below it or, with none, every joint. */
export function resetPose(session: Session): void {
  const skeleton = session.model.value?.skeleton;
  const first = session.selectedNode.value;
  if (!skeleton) return;
  const resetJoints = skeleton.nodes
    .slice(first, first < 0 ? 0 : skeleton.nodes[first].subtreeEnd)
    .flatMap(({ joint }) => (joint?.width ? joint.name : []));
  if (first >= 0 && resetJoints.length === 0) {
    session.notices.show({ text: `No joint moves at or below ${session.selection.value}` });
    return;
  }
  session.change((channel, rig) =>
    channel.call(PoseService.method.updatePose, { rig, reset: first < 0, resetJoints }),
  );
}

export function isPinned(session: Session, node: string): boolean {
  return session.pins.value?.some((pin) => pin.name === node) ?? false;
}

export function removePin(session: Session, name: string): void {
  session.change((channel, rig) =>
    channel.call(PoseService.method.updatePins, { rig, remove: [name] }),
  );
}

/** Holds the selected node where it is, under its own name, or lets it go. */
export function togglePin(session: Session): void {
  const node = session.selection.value;
  if (session.selectedNode.value < 0) {
    session.notices.show({ text: "Select a part of the rig first" });
  } else if (isPinned(session, node)) {
    removePin(session, node);
  } else {
    session.change(async (channel, rig) => {
      const { frames } = await channel.call(KinematicsService.method.computeFk, {
        rig,
        nodes: [node],
      });
      const { position, rotation } = frames[node];
      await channel.call(PoseService.method.updatePins, {
        rig,
        set: [{ goal: { node, kind: { case: "pose", value: { position, rotation } } } }],
      });
    });
  }
}

export function applyMesh(session: Session, problem: MeshStep): void {
  session.change((channel, rig) => channel.call(MeshService.method.applyMesh, { rig, problem }));
}

export function removeHandle(session: Session, node: string, handle: string): void {
  applyMesh(session, { node, keepHandles: true, local: true, release: [handle] });
}
