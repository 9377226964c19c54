"""Every message and enum of the API. Made by scripts/generate; do not edit."""

from .admin_service_pb2 import *
from .asset_service_pb2 import *
from .authoring_service_pb2 import *
from .clip_pb2 import *
from .clip_service_pb2 import *
from .deformation_pb2 import *
from .edit_pb2 import *
from .export_service_pb2 import *
from .geometry_pb2 import *
from .history_service_pb2 import *
from .ik_pb2 import *
from .ik_service_pb2 import *
from .joint_pb2 import *
from .kinematics_service_pb2 import *
from .mesh_service_pb2 import *
from .pin_pb2 import *
from .playback_pb2 import *
from .playback_service_pb2 import *
from .pose_pb2 import *
from .pose_service_pb2 import *
from .rig_pb2 import *
from .rig_service_pb2 import *
from .shape_pb2 import *
from .style_pb2 import *
from .style_service_pb2 import *
from .watch_service_pb2 import *
