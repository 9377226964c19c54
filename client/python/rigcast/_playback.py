"""Playing clips to every watcher, on the server's clock."""

from collections.abc import Sequence
from dataclasses import dataclass

from rigcast import v1
from rigcast._address import Topic


@dataclass(frozen=True)
class Layer:
    """A clip laid over the main one."""

    clip: str
    weight: float = 1
    subtree: str | None = None
    """A node: only its joint and those below it take part."""
    offset: float = 0
    """Seconds into this clip at the moment when the main one starts."""


class Playback(Topic):
    """Times are seconds on the clip's own axis. Frames make no revision."""

    def state(self) -> v1.Playback | None:
        """None unless a clip is playing or paused."""
        reply = self._rig.call(v1.GetPlaybackRequest, v1.GetPlaybackResponse)
        return reply.playback if reply.HasField("playback") else None

    def play(
        self,
        clip: str,
        *,
        loop: bool = False,
        speed: float | None = None,
        time: float | None = None,
        fade: float = 0,
        layers: Sequence[Layer] = (),
        paused: bool = False,
        mute_pins: bool = False,
    ) -> v1.Playback:
        """Starts a clip and returns at once. `fade` is the seconds of cross-fade into it.

        `mute_pins` keeps the rig's own pins from acting on it.
        """
        return self._rig.call(
            v1.PlayRequest,
            v1.PlayResponse,
            clip=clip,
            loop=loop,
            speed=speed,
            time=time,
            fade=fade,
            layers=layers,
            paused=paused,
            mute_pins=mute_pins,
        ).playback

    def pause(self) -> v1.Playback:
        return self._update(playing=False)

    def resume(self) -> v1.Playback:
        return self._update(playing=True)

    def seek(self, time: float) -> v1.Playback:
        return self._update(time=time)

    def change(
        self,
        *,
        speed: float | None = None,
        loop: bool | None = None,
        layers: Sequence[Layer] | None = None,
        mute_pins: bool | None = None,
    ) -> v1.Playback:
        """What is left out stays as it is."""
        all_layers = None if layers is None else {"layers": layers}
        return self._update(speed=speed, loop=loop, layers=all_layers, mute_pins=mute_pins)

    def stop(self) -> None:
        """Goes back to the stored pose."""
        self._rig.call(v1.StopPlaybackRequest, v1.StopPlaybackResponse)

    def _update(self, **fields: object) -> v1.Playback:
        reply = self._rig.call(v1.UpdatePlaybackRequest, v1.UpdatePlaybackResponse, **fields)
        return reply.playback
