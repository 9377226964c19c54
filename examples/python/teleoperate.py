"""Turns a hand tracker's targets, one line of "x y z" each 10 ms, into commands for a controller.

    rigcast-server examples/arm.rig &
    tracker | python3 teleoperate.py

However the tracker jumps, and wherever it goes, no joint is told to pass its speed limit.
"""

import json
import sys

import rigcast

PERIOD = 0.01
TOOL_DOWN = [0, 1, 0, 0]


def command(names: list[str], positions: list[float]) -> None:
    """Stands in for your robot's driver."""
    print(json.dumps({"name": names, "position": positions}), flush=True)


rig = rigcast.connect().rig("arm")

with rig.drag(time_step=PERIOD, with_joints=True) as drag:
    for line in filter(str.strip, sys.stdin):
        target = [float(number) for number in line.split()]
        drag.move({"tool": rigcast.PoseGoal(target, TOOL_DOWN)})
        # Waiting gives each target its own step. While the arm lags, the outcome is not "reached".
        answer = drag.wait()
        command(answer.joints.names, answer.joints.vector.tolist())
