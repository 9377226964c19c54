import type { Vector2, Vector3 } from "three";
import type { Draggable } from "../posing/draggable";
import { DOT_RADIUS_PT, type Handle, ringPoints, screenPath } from "../posing/handle";
import type { Camera } from "../scene/camera";

interface PartProps {
  handle: Handle;
  camera: Camera;
}

const at = ({ x, y }: Vector2) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** The half that is turned away is faint, so that the ring reads as lying round the part. */
function Ring({ handle, camera }: PartProps) {
  const places = screenPath(handle, camera);
  const points = ringPoints(handle, camera);
  const sight = handle.origin.clone().sub(camera.eye);
  const isNear = (point: Vector3) => point.clone().sub(handle.origin).angleTo(sight) > 1.4;
  const path = (drawn: (point: Vector3) => boolean) =>
    places.map((place, i) => `${i > 0 && drawn(points[i]) ? "L" : "M"}${at(place)}`).join("");
  return (
    <>
      <path class="far" d={path(() => true)} />
      <path class="halo" d={path(isNear)} />
      <path class="line" d={path(isNear)} />
    </>
  );
}

function Arrow({ handle, camera }: PartProps) {
  const [tail, tip] = screenPath(handle, camera);
  if (!tail) return null;
  const along = tip.clone().sub(tail).normalize();
  const neck = tip.clone().addScaledVector(along, -13);
  const barb = (side: number) =>
    at(along.clone().set(-along.y, along.x).multiplyScalar(side).add(neck));
  const shaft = `M${at(tail)}L${at(neck)}`;
  return (
    <>
      <path class="halo" d={shaft} />
      <path class="line" d={shaft} />
      <path class="head" d={`M${at(tip)}L${barb(6)}L${barb(-6)}Z`} />
    </>
  );
}

function Middle({ handle, camera }: PartProps) {
  const place = camera.project(handle.origin);
  return place ? <circle class="middle" cx={place.x} cy={place.y} r={DOT_RADIUS_PT - 1} /> : null;
}

const PARTS = { ring: Ring, arrow: Arrow, dot: Middle };

export function Gizmo(props: { parts: Draggable[]; lit?: number; camera: Camera }) {
  return (
    <g class="gizmo">
      {props.parts.map(({ handle, gizmoPart }) => {
        const Part = PARTS[handle.shape];
        const axis = "xyz"[handle.axis.toArray().indexOf(1)];
        return (
          <g key={gizmoPart} class={gizmoPart === props.lit ? "lit" : axis}>
            <Part handle={handle} camera={props.camera} />
          </g>
        );
      })}
    </g>
  );
}
