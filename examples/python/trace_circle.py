"""Traces a circle with a robot's tool, and plays it to every viewer.

    rigcast-server examples/arm.rig &
    python3 trace_circle.py
"""

import numpy as np

import rigcast

rig = rigcast.connect().rig("arm")

angles = np.linspace(0, 2 * np.pi, 121)
circle = [0.42, 0, 0.15] + 0.12 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
tool_down = [0, 1, 0, 0]

# Each step starts from the one before, so the arm does not flip on the way. The steps are timed
# to keep the speed limits, and 2 radians a second squared.
path = rig.solve_ik_path({"tool": rigcast.PoseGoal(circle, tool_down)}, retime=2)
if not path or path.breaks:
    raise SystemExit(f"the arm cannot follow this circle: {path}, breaks at {path.breaks}")

traced = rig.fk_batch(path.joints, "tool")["tool"].position
print(f"{len(path)} steps, at most {np.linalg.norm(traced - circle, axis=1).max():.1e} m off")

tracks = [rigcast.Track(joint, path.times, values) for joint, values in path.joints.items()]
rig.clips.create("circle", tracks, replace=True)
rig.playback.play("circle", loop=True)
