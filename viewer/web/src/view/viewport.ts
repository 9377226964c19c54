import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { Vector2 } from "three";
import type { PosingContext } from "../posing/draggable";
import { Poser } from "../posing/poser";
import { Renderer } from "../render/renderer";
import { BEYOND_LIMITS, HOVERED, SELECTED, type Tint } from "../scene/palette";
import type { Link } from "../session/link";
import type { RigState } from "../session/mirror";
import type { Session } from "../session/session";
import { Navigation } from "./navigation";
import { Stage, type Staged } from "./stage";

function samePose(a: number[], b: number[]): boolean {
  return a.length === b.length && a.every((number, i) => number === b[i]);
}

/** Draws the scene when something in it has changed, at most once a frame, and never otherwise. */
export class Viewport {
  readonly stage: Stage;
  readonly navigation: Navigation;
  readonly poser: Poser;
  /** The rig as it was last drawn, which is what the pointer and the overlay go by. */
  readonly context = signal<PosingContext | undefined>(undefined);
  readonly hasWebGl = signal(true);
  private readonly tints: ReadonlySignal<Map<number, Tint>>;
  private canvas?: HTMLCanvasElement;
  private renderer?: Renderer;
  private scheduled = false;
  private posed?: { staged: Staged; state: RigState };
  private drawnFrom: unknown[] = [];

  constructor(
    private readonly session: Session,
    linked: Link["camera"],
    private readonly dark: ReadonlySignal<boolean>,
  ) {
    this.stage = new Stage(session);
    this.navigation = new Navigation(linked);
    this.poser = new Poser(session, this.context);
    this.tints = this.followTints();
  }

  attach(canvas: HTMLCanvasElement): void {
    const { session, stage, navigation } = this;
    this.canvas = canvas;
    this.announce("");
    this.renderer = Renderer.open(canvas);
    this.hasWebGl.value = this.renderer !== undefined;
    const measure = () =>
      navigation.resize(
        new Vector2(canvas.clientWidth || 1, canvas.clientHeight || 1),
        this.context.peek()?.scene,
      );
    measure();
    // Waiting for the next frame would show the old picture stretched, and the gizmo off its part.
    new ResizeObserver(() => {
      measure();
      this.update();
    }).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => {
      this.drawnFrom = [];
      this.schedule();
    });
    const shown = [session.mirror.state, session.canEdit, stage.staged, stage.drapings];
    for (const source of [...shown, stage.markers, navigation.camera, this.tints, this.dark]) {
      source.subscribe(() => this.schedule());
    }
    effect(() => {
      const { gesture, hovered } = this.poser;
      canvas.style.cursor = gesture.value ? "grabbing" : hovered.value?.draggable ? "grab" : "";
    });
  }

  private followTints(): ReadonlySignal<Map<number, Tint>> {
    const { model, selectedNode } = this.session;
    const streams = this.session.part("streams");
    const hoveredNode = computed(() => {
      const { node = -1, draggable } = this.poser.hovered.value ?? {};
      return draggable?.pin || draggable?.gizmoPart !== undefined ? -1 : node;
    });
    return computed(() => {
      const beyond = new Set(streams.value?.flatMap((stream) => stream.jointsBeyondLimits));
      const joints = model.value?.skeleton.joints.filter(({ name }) => beyond.has(name)) ?? [];
      return new Map(joints.map(({ node }) => [node, BEYOND_LIMITS]))
        .set(hoveredNode.value, HOVERED)
        .set(selectedNode.value, SELECTED);
    });
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    requestAnimationFrame(() => {
      try {
        this.update();
      } finally {
        this.scheduled = false;
      }
    });
  }

  private update(): void {
    const { session } = this;
    const [state, staged] = [session.mirror.state.value, this.stage.staged.value];
    if (!state || !staged) {
      this.context.value = undefined;
      this.announce("");
      return;
    }
    // The last picture stays while the next model is being staged.
    if (state.model !== staged.scene.model) return;
    this.pose(staged, state);
    this.drawIfChanged(staged);
    this.context.value = this.renderer && {
      scene: staged.scene,
      camera: this.navigation.camera.value,
      pins: state.pins,
      deformations: state.deformations,
      selectedNode: session.selectedNode.value,
      canEdit: session.canEdit.value,
    };
    this.announce(`${session.rig.value} at revision ${state.revision}`);
  }

  /** The style sheet hides a canvas that shows nothing, and tests wait for a revision by this. */
  private announce(shows: string): void {
    this.canvas?.setAttribute("data-shows", shows);
  }

  private drawIfChanged(staged: Staged): void {
    const shot = {
      staged,
      camera: this.navigation.camera.value,
      tints: this.tints.value,
      markers: this.stage.markers.value,
      dark: this.dark.value,
    };
    const sources = [...Object.values(shot), staged.scene.version, devicePixelRatio];
    if (sources.some((source, i) => source !== this.drawnFrom[i])) this.renderer?.draw(shot);
    this.drawnFrom = sources;
  }

  private pose(staged: Staged, state: RigState): void {
    const before = this.posed?.staged === staged ? this.posed.state : undefined;
    const moved = !before || !samePose(before.pose, state.pose);
    this.posed = { staged, state };
    if (moved) staged.scene.pose(state.pose);
    if (before?.rigId !== state.rigId) {
      this.navigation.meet(staged.scene, state.rigId, this.session.selectedNode.value);
    }
    const played = before?.playback?.time !== state.playback?.time && state.drags.length === 0;
    if (moved) this.navigation.follow(staged.scene, played);
  }
}
