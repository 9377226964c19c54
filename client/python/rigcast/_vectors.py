"""Plain vectors in place of joint values by name."""

from collections.abc import Mapping, Sequence

from rigcast import v1
from rigcast._address import RigAddress
from rigcast._arrays import as_array
from rigcast._errors import InvalidArgumentError
from rigcast._poses import Joints, JointsLike, unpack_joint


def by_name(
    rig: RigAddress, given: JointsLike | None, what: str, problem: v1.SolveIkRequest | None = None
) -> Joints | None:
    """A vector holds the whole pose or, with a `problem`, may hold just the joints that it moves.

    Reading one costs a call, since only the server knows the rig's joints.
    """
    if given is None or isinstance(given, Mapping):
        return given
    if isinstance(given, str):
        raise InvalidArgumentError(f"'{what}' takes a dict by name, or a vector, not {given!r:.80}")
    vector = as_array(given, f"'{what}'")
    whole = _whole_layout(rig)
    choices = {"the whole pose": whole}
    if problem is not None and problem.goals and vector.shape != (_width(whole),):
        no_rows = v1.BatchSolveIkRequest(problem=problem)
        moving = rig.connection.call(no_rows, v1.BatchSolveIkResponse).layout
        choices["the joints that move"] = list(moving)
    for layout in choices.values():
        if vector.shape == (_width(layout),):
            return {each.joint: unpack_joint(each, vector) for each in layout}
    sizes = " or ".join(f"{_width(layout)} numbers for {name}" for name, layout in choices.items())
    raise InvalidArgumentError(
        f"'{what}' takes a dict by name, or {sizes}, not the shape {vector.shape}"
    )


def _whole_layout(rig: RigAddress) -> list[v1.JointLayout]:
    nodes = rig.call(v1.DescribeRigRequest, v1.DescribeRigResponse).nodes
    return [node.layout for node in nodes if node.layout.width]


def _width(layout: Sequence[v1.JointLayout]) -> int:
    return sum(each.width for each in layout)
