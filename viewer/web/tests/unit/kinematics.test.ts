// The page's FK and skinning against the server's.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { MathUtils, Quaternion } from "three";
import { AuthoringService } from "#v1/authoring_service";
import { KinematicsService } from "#v1/kinematics_service";
import { RigService } from "#v1/rig_service";
import { FIRST_WEIGHT, numbersOf, writeJointValue } from "../../src/rig/joint";
import type { Skeleton } from "../../src/rig/skeleton";
import { numbersFromFields, sliderFields } from "../../src/rig/slider_fields";
import { worldBounds, worldVertices } from "../../src/scene/draw";
import { Scene } from "../../src/scene/scene";
import { EVERY_JOINT, SAMPLER } from "../support/rigs";
import { example, Server } from "../support/server";

const server = await new Server().start();
after(() => server.stop());
await server.load(EVERY_JOINT);
await server.load(SAMPLER);
MathUtils.seededRandom(1);

function randomPose({ joints, restPose }: Skeleton): number[] {
  const pose = Array.from(restPose, () => 2 * MathUtils.seededRandom() - 1);
  for (const { kind, offset } of joints) {
    if (kind !== "ball" && kind !== "free" && kind !== "character") continue;
    const at = kind === "ball" ? offset : offset + 3;
    new Quaternion().fromArray(pose, at).normalize().toArray(pose, at);
  }
  return pose;
}

function jointValues({ joints }: Skeleton, pose: number[]) {
  const own = joints.filter(({ width }) => width > 0);
  return Object.fromEntries(
    own.map((joint) => [joint.name, writeJointValue(joint, numbersOf(joint, pose))]),
  );
}

function assertNear(
  actual: ArrayLike<number>,
  expected: number[],
  tolerance: number,
  what: string,
) {
  assert.equal(actual.length, expected.length, what);
  const error = Math.max(...expected.map((number, i) => Math.abs(number - actual[i])));
  assert(error <= tolerance, `${what} is off by ${error}`);
}

async function assertFkAgrees(rig: string, scene: Scene, pose?: number[]): Promise<void> {
  const joints = pose && jointValues(scene.skeleton, pose);
  const request = { rig, joints, withMatrix: true };
  const { frames } = await server.channel.call(KinematicsService.method.computeFk, request);
  if (pose) scene.pose(pose);
  assert.equal(Object.keys(frames).length, scene.skeleton.nodes.length);
  for (const [i, { name }] of scene.skeleton.nodes.entries()) {
    assertNear(scene.worldFromNode[i].elements, frames[name].matrix, 1e-12, name);
  }
}

test("FK agrees for every kind of joint, through mimics and parts, at rest and posed", async () => {
  const scene = new Scene(await server.model("every_joint"));
  const kinds = new Set(scene.skeleton.joints.map(({ kind }) => kind));
  assert.equal(kinds.size, 9);
  await assertFkAgrees("every_joint", scene);
  for (let i = 0; i < 20; ++i)
    await assertFkAgrees("every_joint", scene, randomPose(scene.skeleton));
});

test("FK agrees for the examples", async () => {
  for (const rig of ["arm", "car", "drones", "hand", "helicopter", "humanoid", "table"]) {
    await server.load(example(`${rig}.rig`));
    const scene = new Scene(await server.model(rig));
    await assertFkAgrees(rig, scene, randomPose(scene.skeleton));
  }
});

test("morphed and skinned vertices agree in each instance, and lie within its hull", async () => {
  const scene = new Scene(await server.model("sampler"));
  const skinned = scene.draws.filter((draw) => draw.skin);
  assert.equal(skinned.length, 2);
  for (let i = 0; i < 5; ++i) {
    const pose = randomPose(scene.skeleton);
    scene.pose(pose);
    for (const draw of skinned) {
      const node = scene.skeleton.nodes[draw.node].name;
      const request = { rig: "sampler", node, joints: jointValues(scene.skeleton, pose) };
      const { positions } = await server.channel.call(
        KinematicsService.method.computeVertices,
        request,
      );
      assert.equal(draw.morphWeights.length, 2);
      assertNear(worldVertices(draw), positions, 1e-12, node);
      const hull = worldBounds(draw).expandByScalar(1e-6);
      assert(hull.containsBox(hull.clone().setFromArray(positions)));
    }
  }
});

test("sliders give back the numbers that they were read from", async () => {
  const { skeleton } = await server.model("every_joint");
  for (let i = 0; i < 20; ++i) {
    const pose = randomPose(skeleton);
    for (const joint of skeleton.joints.filter(({ width }) => width > 0)) {
      const numbers = numbersOf(joint, pose);
      const values = sliderFields(skeleton, joint, numbers).map(({ value }) => value);
      const back = numbersFromFields(joint, values, numbers);
      // A quaternion and its negative are the same rotation.
      const at = joint.kind === "ball" ? 0 : 3;
      const flipped = numbers.length >= 4 && numbers[at + 3] * back[at + 3] < 0;
      const signed = back.map((number, k) => (flipped && k >= at && k < at + 4 ? -number : number));
      assertNear(signed, numbers, 1e-9, joint.name);
      if (joint.kind === "character")
        assert.deepEqual(values.slice(6), numbers.slice(FIRST_WEIGHT));
    }
  }
});

test("a model is kept when only its clips change", async () => {
  const model = await server.model("every_joint");
  await server.channel.call(AuthoringService.method.createClip, {
    rig: "every_joint",
    name: "new",
  });
  assert.equal(await server.model("every_joint", model), model);
  await server.channel.call(RigService.method.editRig, {
    rig: "every_joint",
    edits: [{ action: { case: "addNode", value: { name: "added" } } }],
  });
  assert((await server.model("every_joint", model)).skeleton.nodeIndex.has("added"));
});
