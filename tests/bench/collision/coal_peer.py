"""Times Pinocchio with Coal on some poses, with a table beside the robot.

usage: coal_peer.py JOB.json      It prints the microseconds of CPU for a pose, then each verdict.
"""

import json
import sys
import time
from typing import Any

import coal  # type: ignore[import]
import numpy as np
import pinocchio as pin  # type: ignore[import]

PASSES = 3


def shapes_and_pairs(job: dict[str, Any], model: Any) -> Any:
    """The pairs that rigcast checks: no neighbours, and none that the SRDF excludes."""
    shapes = pin.buildGeomFromUrdf(model, job["urdf"], pin.COLLISION, package_dirs=[job["share"]])
    joints = [each.parentJoint for each in shapes.geometryObjects]
    place = pin.SE3(np.eye(3), np.array(job["table_position"]))
    box = coal.Box(*job["table_size"])
    table = shapes.addGeometryObject(pin.GeometryObject("table", 0, 0, place, box))
    for own in reversed(range(table)):
        if joints[own]:
            shapes.addCollisionPair(pin.CollisionPair(own, table))
    for own in reversed(range(table)):
        for other in range(own):
            a, b = joints[own], joints[other]
            if a != b and model.parents[a] != b and model.parents[b] != a:
                shapes.addCollisionPair(pin.CollisionPair(other, own))
    pin.removeCollisionPairs(model, shapes, job["srdf"])
    return shapes


def main(job: dict[str, Any]) -> None:
    model = pin.buildModelFromUrdf(job["urdf"])
    shapes = shapes_and_pairs(job, model)
    poses = np.tile(pin.neutral(model), (len(job["rows"]), 1))
    poses[:, [model.joints[model.getJointId(name)].idx_q for name in job["joints"]]] = job["rows"]
    rows = list(poses)
    data, shape_data = model.createData(), shapes.createData()
    seconds = []
    for _ in range(PASSES):
        start = time.thread_time()
        hits = [pin.computeCollisions(model, data, shapes, shape_data, row, True) for row in rows]
        seconds.append(time.thread_time() - start)
    print(1e6 * min(seconds) / len(rows), *map(int, hits))


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8") as file:
        main(json.load(file))
