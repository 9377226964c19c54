"""Plots where a robot's tool can go in one vertical plane, from one batch. Needs matplotlib.

    rigcast-server examples/arm.rig &
    python3 reachable_space.py              # writes reachable_space.png
"""

import numpy as np
from matplotlib.figure import Figure

import rigcast

rig = rigcast.connect().rig("arm")

x, z = np.meshgrid(np.linspace(-0.9, 0.9, 91), np.linspace(-0.6, 0.9, 76))
points = np.column_stack([x.ravel(), np.zeros(x.size), z.ravel()])
goals = [rigcast.PoseGoal(points), rigcast.AlignGoal([0, 0, -1])]
answers = rig.solve_ik_batch({"tool": goals}, search="fastest", max_iterations=300)
print(f"{answers.reached.sum()} of {len(answers)} points reached in {answers.seconds:.1f} s")

figure = Figure(figsize=(6, 5), layout="tight")
axes = figure.subplots()
axes.pcolormesh(x, z, answers.reached.reshape(x.shape), cmap="Oranges", vmax=2)
nodes = ["base", "lower_arm", "upper_arm", "wrist", "tool"]
frames = rig.fk(nodes=nodes)
arm = np.array([frames[node].position for node in nodes])
axes.plot(arm[:, 0], arm[:, 2], "o-", color="black", linewidth=3)
axes.set(title="Where the tool can point straight down", xlabel="x (m)", ylabel="z (m)", aspect=1)
figure.savefig("reachable_space.png")
