import type { ClipInfo } from "#v1/clip_service";
import type { Page } from "../page";
import type { Playhead } from "../session/playhead";
import { Button } from "./controls";

const FRAMES_PER_S = 30;
/** As a share of the track. A capture has a key in every frame, which marks would only smear. */
const CLOSEST_KEY_MARKS = 0.02;

function Scrubber(props: { playhead: Playhead; clip: ClipInfo; editable: boolean }) {
  const { playhead, clip, editable } = props;
  const keysS = playhead.keyTimesS.value;
  // There is room after the last key to set the next.
  const roomS = editable ? Math.max(0.15 * (clip.endTime - clip.startTime), 1) : 0;
  const startS = clip.startTime;
  const endS = Math.max(clip.endTime + roomS, startS + 1 / FRAMES_PER_S);
  const share = (timeS: number) => `${(100 * (timeS - startS)) / (endS - startS)}%`;
  const crowded =
    (clip.endTime - startS) / (keysS.length - 1) < CLOSEST_KEY_MARKS * (endS - startS);
  // A key that is all but met is meant, or setting it again would add one beside it.
  const snapped = (timeS: number) =>
    keysS.find((keyS) => Math.abs(keyS - timeS) < 0.5 / FRAMES_PER_S) ?? timeS;
  return (
    <>
      <div class="scrubber">
        <div class="track">
          <span class="span" style={{ width: share(clip.endTime) }} />
          {(crowded ? [] : keysS).map((keyS) => (
            <span key={keyS} class="key" style={{ left: share(keyS) }} />
          ))}
        </div>
        <input
          type="range"
          aria-label="Time"
          min={0}
          max={Math.round((endS - startS) * FRAMES_PER_S)}
          value={Math.round((playhead.timeS.value - startS) * FRAMES_PER_S)}
          aria-valuetext={`${playhead.timeS.value.toFixed(2)} seconds`}
          disabled={!editable}
          onInput={({ currentTarget }) =>
            playhead.seek(snapped(startS + currentTarget.valueAsNumber / FRAMES_PER_S))
          }
        />
      </div>
      <span class="time">{playhead.timeS.value.toFixed(2)} s</span>
    </>
  );
}

function Transport({ playhead, disabled }: { playhead: Playhead; disabled: boolean }) {
  const playing = playhead.playing.value;
  return (
    <>
      <Button
        icon={playing ? "pause" : "play"}
        label={playing ? "Pause" : "Play"}
        disabled={disabled}
        onClick={() => playhead.playOrPause()}
      />
      <Button
        icon="stop"
        label="Stop"
        disabled={disabled || !playhead.playback.value}
        onClick={() => playhead.stop()}
      />
      <Button
        icon="loop"
        label="Loop"
        pressed={playhead.loops.value}
        disabled={disabled}
        onClick={() => playhead.toggleLoop()}
      />
    </>
  );
}

export function Timeline({ page: { playhead, session } }: { page: Page }) {
  const [clip, mayEdit, disabled] = [
    playhead.clip.value,
    session.mayEdit.value,
    !session.canEdit.value,
  ];
  // It is there before the rig is, so that the scene keeps its size.
  if (session.viewOnly.value && !playhead.playback.value) return null;
  const choose = (name: string) => (name ? playhead.choose(name) : playhead.startClip());
  return (
    <section class="timeline" aria-label="Timeline">
      {clip ? (
        <>
          <select
            aria-label="Clip"
            value={clip.name}
            disabled={disabled}
            onChange={({ currentTarget }) => choose(currentTarget.value)}
          >
            {playhead.clips.value.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
            <option value="">New clip…</option>
          </select>
          {mayEdit && <Transport playhead={playhead} disabled={disabled} />}
          <Scrubber playhead={playhead} clip={clip} editable={!disabled} />
        </>
      ) : (
        !disabled && <span class="hint">No clips yet. A key starts one.</span>
      )}
      {mayEdit && (
        <Button
          label="Set key"
          hint="Key the pose into the clip that is showing, or start a new clip with it"
          class="set-key"
          disabled={disabled}
          onClick={() => playhead.setKey()}
        />
      )}
    </section>
  );
}
