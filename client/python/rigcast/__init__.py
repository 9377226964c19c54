"""The client for rigcast, a server of articulated rigs.

    import rigcast
    rig = rigcast.connect().load("arm.rig")
    answer = rig.solve_ik({"tool": [0.4, 0.1, 0.5]})
    rig.fk(answer.joints)["tool"].position

Angles are radians, lengths are in the rig's own unit, and quaternions are x y z w. `rigcast.v1`
holds the API's messages, and `rigcast.testing` starts private servers.
"""

from rigcast import v1
from rigcast._client import Client, connect
from rigcast._clips import Clips, Track
from rigcast._drag import Drag
from rigcast._edits import Edits
from rigcast._errors import (
    AbortedError,
    AlreadyExistsError,
    DeadlineExceededError,
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    PermissionDeniedError,
    ResourceExhaustedError,
    RigWarning,
    UnauthenticatedError,
    UnavailableError,
)
from rigcast._frames import Frame, FrameBatch, FrameRows, Frames
from rigcast._goals import AimGoal, AlignGoal, CenterOfMassGoal, Goal, Goals, PoleGoal, PoseGoal
from rigcast._meshes import Deformation, Handle, Mesh, MeshDrag
from rigcast._messages import message
from rigcast._playback import Layer, Playback
from rigcast._poses import Joint, Joints, JointValue, Pose
from rigcast._posing import NamedPoses, Pins
from rigcast._rig import Rig
from rigcast._solving import Answer, Answers, GoalResult, SolveOptions, Style
from rigcast._styles import StyleMap, Styles
from rigcast._watch import WatchedPose

__version__ = "0.1.0"

__all__ = [
    "AbortedError", "AimGoal", "AlignGoal", "AlreadyExistsError", "Answer", "Answers",
    "CenterOfMassGoal", "Client", "Clips", "DeadlineExceededError", "Deformation", "Drag", "Edits",
    "Error", "FailedPreconditionError", "Frame", "FrameBatch", "FrameRows", "Frames", "Goal",
    "GoalResult", "Goals", "Handle", "InvalidArgumentError", "Joint", "JointValue", "Joints",
    "Layer", "Mesh", "MeshDrag", "NamedPoses", "NotFoundError", "PermissionDeniedError", "Pins",
    "Playback", "PoleGoal", "Pose", "PoseGoal", "ResourceExhaustedError", "Rig", "RigWarning",
    "SolveOptions", "Style", "StyleMap", "Styles", "Track", "UnauthenticatedError",
    "UnavailableError", "WatchedPose", "connect", "message", "v1",
]
