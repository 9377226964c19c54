import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { AuthoringService } from "#v1/authoring_service";
import { type ClipInfo, ClipService } from "#v1/clip_service";
import type { Playback } from "#v1/playback";
import { PlaybackService } from "#v1/playback_service";
import { coalesced } from "../api/waiting";
import { fetchedList } from "./fetched";
import type { Session } from "./session";

/** Plays, scrubs and keys clips. The server does the playing, so everyone sees the same frame. */
export class Playhead {
  readonly playback: ReadonlySignal<Playback | undefined>;
  readonly clips: ReadonlySignal<ClipInfo[]>;
  readonly keyTimesS: ReadonlySignal<number[]>;
  private readonly wantsLoop = signal(true);
  private readonly chosen = signal("");
  /** Where the user has scrubbed to, until the server has it too. */
  private readonly soughtS = signal<number | undefined>(undefined);

  /** The one that is showing, else the last chosen, else the first. */
  readonly clip = computed((): ClipInfo | undefined => {
    const name = this.playback.value?.clip ?? this.chosen.value;
    const clips = this.clips.value;
    return clips.find((clip) => clip.name === name) ?? (this.playback.value ? undefined : clips[0]);
  });
  readonly playing = computed(() => this.playback.value?.playing ?? false);
  readonly loops = computed(() =>
    this.playing.value ? (this.playback.value?.loop ?? false) : this.wantsLoop.value,
  );
  readonly timeS = computed(
    () => this.soughtS.value ?? this.playback.value?.time ?? this.clip.value?.startTime ?? 0,
  );

  constructor(private readonly session: Session) {
    const { connection, rig } = session;
    this.playback = session.part("playback");
    const structureHash = session.part("structureHash");
    const structure = computed(() => (structureHash.value ? { rig: rig.value } : undefined));
    this.clips = fetchedList(connection, structure, async (channel, request) => {
      const pages = await channel.pages(ClipService.method.listClips, request);
      return pages.flatMap((page) => page.clips);
    });
    const keyed = computed(() => this.clip.value && { rig: rig.value, clip: this.clip.value.name });
    this.keyTimesS = fetchedList(connection, keyed, async (channel, request) => {
      const pages = await channel.pages(AuthoringService.method.listKeys, request);
      return pages.flatMap((page) => page.times);
    });
  }

  choose(clip: string): void {
    this.chosen.value = clip;
    const paused = !this.playing.value;
    const loop = !paused && this.loops.value;
    this.unlessItWipesAPose(() =>
      this.session.change((channel, rig) =>
        channel.call(PlaybackService.method.play, { rig, clip, paused, loop }),
      ),
    );
  }

  playOrPause(): void {
    const [clip, loop, playing] = [this.clip.value?.name, this.loops.value, !this.playing.value];
    const showing = this.playback.value !== undefined;
    if (!clip) return;
    this.wantsLoop.value = loop;
    this.unlessItWipesAPose(() =>
      this.session.change((channel, rig) =>
        showing
          ? channel.call(PlaybackService.method.updatePlayback, { rig, playing, loop })
          : channel.call(PlaybackService.method.play, { rig, clip, loop }),
      ),
    );
  }

  stop(): void {
    this.chosen.value = this.clip.value?.name ?? "";
    this.session.change((channel, rig) =>
      channel.call(PlaybackService.method.stopPlayback, { rig }),
    );
  }

  toggleLoop(): void {
    const loop = !this.loops.value;
    this.wantsLoop.value = loop;
    if (!this.playing.value) return;
    this.session.change((channel, rig) =>
      channel.call(PlaybackService.method.updatePlayback, { rig, loop }),
    );
  }

  seek(timeS: number): void {
    this.unlessItWipesAPose(() => {
      this.soughtS.value = timeS;
      this.sendSeek();
    });
  }

  /** Keys the pose into the clip that is showing. With none, no clip is meant, so it starts one. */
  setKey(): void {
    const clip = this.playback.value?.clip;
    if (clip) this.key(clip, this.timeS.value, false);
    else this.startClip();
  }

  startClip(): void {
    const taken = new Set(this.clips.value.map(({ name }) => name));
    let name = "clip";
    for (let i = 2; taken.has(name); ++i) name = `clip_${i}`;
    this.key(name, 0, true);
  }

  private key(clip: string, time: number, isNew: boolean): void {
    this.session.change(async (channel, rig) => {
      if (isNew) await channel.call(AuthoringService.method.createClip, { rig, name: clip });
      await channel.call(AuthoringService.method.editClip, {
        rig,
        clip,
        edits: [{ action: { case: "setKeys", value: { time, holdPins: true } } }],
      });
      await channel.call(PlaybackService.method.play, { rig, clip, time, paused: true });
      this.session.notices.show({ text: `Keyed ${clip} at ${time.toFixed(2)} s` });
    });
  }

  /** Looping goes off, or a time past the last key would wrap round. */
  private readonly sendSeek = coalesced(async () => {
    const [clip, time] = [this.clip.value?.name, this.soughtS.value];
    const { speed, layers, pinsMuted: mutePins } = this.playback.value ?? {};
    const request = { clip, time, speed, layers, mutePins, paused: true };
    await this.session.run((channel, rig) =>
      channel.call(PlaybackService.method.play, { rig, ...request }),
    );
    // The watch tells of it a moment later, and the slider must not jump back meanwhile.
    setTimeout(() => {
      if (this.soughtS.value === time) this.soughtS.value = undefined;
    }, 500);
  });

  /** Showing a frame discards a pose that has not been keyed. If it is another's, this asks. */
  private unlessItWipesAPose(run: () => void): void {
    const { posed, posedBy } = this.playback.value ?? {};
    if (!posed || !posedBy || posedBy === this.session.connection.identity.value?.name) {
      run();
      return;
    }
    const text = `${posedBy} has a pose that is not keyed`;
    this.session.notices.show({ text, kind: "warning", action: { label: "Discard it", run } });
  }
}
