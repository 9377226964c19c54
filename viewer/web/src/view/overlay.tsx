import type { Vector2 } from "three";
import type { Page } from "../page";
import { gizmoDraggables, type PosingContext, type Target } from "../posing/draggable";
import type { Camera } from "../scene/camera";
import {
  type Annotation,
  annotateDots,
  annotateDrag,
  annotateGesture,
  annotateLabels,
} from "./annotations";
import { Gizmo } from "./gizmo";

function Mark({ annotation, camera }: { annotation: Annotation; camera: Camera }) {
  const { point, color, radiusPt, ringed, tether } = annotation;
  const [place, end] = [camera.project(point), tether && camera.project(tether)];
  if (!place) return null;
  const { x, y } = place;
  return (
    <g style={{ color }}>
      {end && <line class="tether" x1={x} y1={y} x2={end.x} y2={end.y} />}
      {ringed && <circle class="ring" cx={x} cy={y} r={13} />}
      <circle class="dot" cx={x} cy={y} r={radiusPt} />
    </g>
  );
}

/** It lies on the side of its place that has more room. */
function Label(props: { text?: string; place?: Vector2; camera: Camera; color?: string }) {
  const { text, place, camera, color } = props;
  if (!text || !place) return null;
  const leftward = place.x > 0.6 * camera.placement.sizePt.x;
  const style = { left: `${place.x}px`, top: `${place.y}px`, backgroundColor: color };
  return (
    <span class={leftward ? "label leftward" : "label"} style={style}>
      {text}
    </span>
  );
}

function captionOf({ scene, selectedNode }: PosingContext, { node, draggable }: Target): string {
  const { mesh, pin } = draggable ?? {};
  if (mesh) return mesh.newVertex === undefined ? `Handle ${mesh.name}` : "Click to add a handle";
  if (pin) return `Pin ${pin.name}`;
  return node === selectedNode ? "" : (scene.skeleton.nodes[node]?.name ?? "");
}

/** All that lies flat over the scene. Drawing it costs no WebGL frame. */
export function Overlay({ page }: { page: Page }) {
  const { session, viewport, playhead } = page;
  const context = viewport.context.value;
  if (!context) return null;
  const { camera, canEdit } = context;
  const [gesture, hovered] = [viewport.poser.gesture.value, viewport.poser.hovered.value];
  const lit = gesture?.draggable ?? hovered?.draggable;
  // During a drag, only the part that is held is drawn.
  const gizmo = (canEdit ? gizmoDraggables(context) : []).filter(
    ({ gizmoPart }) => !gesture || gizmoPart === lit?.gizmoPart,
  );
  const { markers, movedHandles } = viewport.stage;
  const annotations = [
    ...annotateLabels(context, markers.value),
    ...annotateDots(context, lit, canEdit && !gesture && !playhead.playing.value),
    ...session.othersDrags.value.flatMap((drag) => annotateDrag(context, drag, movedHandles)),
    ...(gesture ? annotateGesture(context, gesture) : []),
  ];
  return (
    <div class="overlay">
      <svg aria-hidden="true">
        <Gizmo parts={gizmo} lit={lit?.gizmoPart} camera={camera} />
        {annotations.map((annotation, i) => (
          <Mark key={i} annotation={annotation} camera={camera} />
        ))}
      </svg>
      {annotations.map(({ label, point, color }, i) => (
        <Label key={i} text={label} place={camera.project(point)} camera={camera} color={color} />
      ))}
      {hovered && (
        <Label text={captionOf(context, hovered)} place={hovered.pointer} camera={camera} />
      )}
    </div>
  );
}
