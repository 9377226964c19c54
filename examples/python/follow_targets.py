"""Drives a rig from a stream of targets: one line of "x y z" each, on standard input.

    rigcast-server examples/arm.rig &
    tracker | python3 follow_targets.py

Viewers see each step. The end of the input makes it all one change; Ctrl-C discards it.
"""

import sys

import rigcast

rig = rigcast.connect().rig("arm")
rig.playback.stop()  # A playing clip would take the arm back when the drag ends.

with rig.drag() as drag:
    for line in filter(str.strip, sys.stdin):
        # This never waits: if targets come faster than they are solved, the newest wins.
        drag.move({"tool": [float(number) for number in line.split()]})

print(f"revision {drag.revision}: the tool is at {rig.fk()['tool'].position.round(3)}")
