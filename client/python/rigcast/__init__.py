"""The client for rigcast, a server of articulated rigs.

    import rigcast
    rig = rigcast.connect().load("arm.rig")
    answer = rig.solve_ik({"tool": [0.4, 0.1, 0.5]})
    rig.fk(answer.joints)["tool"].position

Angles are radians, lengths are in the rig's own unit, and quaternions are x y z w. `rigcast.v1`
holds the API's messages, and `rigcast.testing` starts private servers.
"""

from rigcast import v1
from rigcast._bodies import Body, BoneMap, RetargetedPose
from rigcast._client import Client, connect
from rigcast._clips import Clips, Track
from rigcast._collisions import Check, Checks, ClipCheck, Collisions, Contact, Obstacle
from rigcast._drag import Drag
from rigcast._edits import Edits
from rigcast._errors import (
    AbortedError,
    AlreadyExistsError,
    DataLossError,
    DeadlineExceededError,
    Error,
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    PermissionDeniedError,
    ResourceExhaustedError,
    RigWarning,
    ServerFaultError,
    UnauthenticatedError,
    UnavailableError,
)
from rigcast._frames import Frame, FrameBatch, FrameRows, Frames
from rigcast._goals import AimGoal, AlignGoal, CenterOfMassGoal, Goal, Goals, PoleGoal, PoseGoal
from rigcast._markers import Markers
from rigcast._meshes import Deformation, Handle, Mesh, MeshDrag
from rigcast._messages import message
from rigcast._plans import Plan
from rigcast._playback import Layer, Playback
from rigcast._poses import Joint, Joints, JointValue, Pose, SolvedJoints
from rigcast._posing import Grabs, NamedPoses, Pins
from rigcast._rig import Rig
from rigcast._solving import Answer, Answers, GoalResult, PathAnswers, Retiming, SolveOptions, Style
from rigcast._stream import JointStream
from rigcast._styles import StyleMap, Styles
from rigcast._watch import WatchedPose

__version__ = "0.1.0"

__all__ = [
    "AbortedError", "AimGoal", "AlignGoal", "AlreadyExistsError", "Answer", "Answers", "Body",
    "BoneMap", "CenterOfMassGoal", "Check", "Checks", "Client", "ClipCheck", "Clips", "Collisions",
    "Contact", "DataLossError", "DeadlineExceededError", "Deformation", "Drag", "Edits", "Error",
    "FailedPreconditionError", "Frame", "FrameBatch", "FrameRows", "Frames", "Goal", "GoalResult",
    "Goals", "Grabs", "Handle", "InvalidArgumentError", "Joint", "JointStream", "JointValue",
    "Joints", "Layer", "Markers", "Mesh", "MeshDrag", "NamedPoses", "NotFoundError", "Obstacle",
    "PathAnswers", "PermissionDeniedError", "Pins", "Plan", "Playback", "PoleGoal", "Pose",
    "PoseGoal", "ResourceExhaustedError", "RetargetedPose", "Retiming", "Rig", "RigWarning",
    "ServerFaultError", "SolveOptions", "SolvedJoints", "Style", "StyleMap", "Styles", "Track",
    "UnauthenticatedError", "UnavailableError", "WatchedPose", "connect", "message", "v1",
]
