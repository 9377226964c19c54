#include "server/api/methods.h"

#include <vector>

#include "server/api/handlers/handlers.h"
#include "server/api/sessions/drag_session.h"
#include "server/api/sessions/stream_session.h"
#include "server/api/sessions/watch_session.h"

namespace rigcast::api {

// NOLINTNEXTLINE(readability-function-size): it is one table.
std::span<const Method> methods() {
  // kView is for methods that store nothing and change nothing that anyone else can see, whatever
  // their request says.
  using enum access::Role;
  static const std::vector<Method> table = {
      {"AdminService.WhoAmI", kView, who_am_i},
      // These two change nothing, but read the whole store.
      {"AdminService.Backup", kEdit, backup},
      {"AdminService.VerifyStorage", kEdit, verify_storage},
      {"AssetService.UploadAsset", kEdit, upload_asset},
      {"AssetService.DownloadAsset", kView, download_asset},
      {"AuthoringService.CreateClip", kEdit, create_clip},
      {"AuthoringService.EditClip", kEdit, edit_clip},
      {"AuthoringService.DeleteClip", kEdit, delete_clip},
      {"AuthoringService.ListKeys", kView, list_keys},
      {"AuthoringService.StartRecording", kEdit, start_recording},
      {"AuthoringService.StopRecording", kEdit, stop_recording},
      {"AuthoringService.BakeClip", kEdit, bake_clip},
      {"ClipService.ListClips", kView, list_clips},
      {"ClipService.AddClip", kEdit, add_clip},
      {"ClusterService.ListServers", kView, list_servers},
      {"CollisionService.CheckCollisions", kView, check_collisions},
      {"CollisionService.BatchCheckCollisions", kView, batch_check_collisions},
      {"CollisionService.CheckClip", kView, check_clip},
      {"CollisionService.ListExclusions", kView, list_exclusions},
      {"CollisionService.PlanMotion", kView, plan_motion},
      {"ExportService.ExportRig", kView, export_rig},
      {"GrabService.GetGrips", kView, get_grips},
      {"GrabService.PlanGrab", kView, plan_grab},
      {"HistoryService.ListHistory", kView, list_history},
      {"HistoryService.Undo", kEdit, undo},
      {"HistoryService.Redo", kEdit, redo},
      {"HistoryService.RestoreRevision", kEdit, restore_revision},
      {"HumanoidService.GetBoneMap", kView, get_bone_map},
      {"HumanoidService.MirrorPose", kEdit, mirror_pose},
      {"HumanoidService.ComputeRetargetedPose", kView, compute_retargeted_pose},
      {"HumanoidService.ApplyRetargetedPose", kEdit, apply_retargeted_pose},
      {"IkService.SolveIk", kView, solve_ik},
      {"IkService.BatchSolveIk", kView, batch_solve_ik},
      {"IkService.SolveIkPath", kView, solve_ik_path},
      {"KinematicsService.ComputeFk", kView, compute_fk},
      {"KinematicsService.BatchComputeFk", kView, batch_compute_fk},
      {"KinematicsService.ComputeVertices", kView, compute_vertices},
      // It stores nothing, but changes what everyone sees.
      {"MarkerService.UpdateMarkers", kEdit, update_markers},
      {"MarkerService.ListMarkers", kView, list_markers},
      {"MarkerService.GetMarker", kView, get_marker},
      {"MeshService.ListMeshes", kView, list_meshes},
      {"MeshService.GetMesh", kView, get_mesh},
      {"MeshService.SolveMesh", kView, solve_mesh},
      {"MeshService.ApplyMesh", kEdit, apply_mesh},
      {"MeshService.ResetMesh", kEdit, reset_mesh},
      {"PlaybackService.Play", kEdit, play},
      {"PlaybackService.UpdatePlayback", kEdit, update_playback},
      {"PlaybackService.StopPlayback", kEdit, stop_playback},
      {"PlaybackService.GetPlayback", kView, get_playback},
      {"PoseService.GetPose", kView, get_pose},
      {"PoseService.UpdatePose", kEdit, update_pose},
      {"PoseService.ApplyIk", kEdit, apply_ik},
      {"PoseService.Drag", kEdit, open_drag},
      {"PoseService.ListPins", kView, list_pins},
      {"PoseService.UpdatePins", kEdit, update_pins},
      {"PoseService.SaveNamedPose", kEdit, save_named_pose},
      {"PoseService.ListNamedPoses", kView, list_named_poses},
      {"PoseService.ApplyNamedPose", kEdit, apply_named_pose},
      {"PoseService.DeleteNamedPose", kEdit, delete_named_pose},
      {"RigService.LoadRig", kEdit, load_rig},
      {"RigService.ListRigs", kView, list_rigs},
      {"RigService.DescribeRig", kView, describe_rig},
      {"RigService.EditRig", kEdit, edit_rig},
      {"RigService.DeleteRig", kEdit, delete_rig},
      {"ShareService.CreateShare", kEdit, create_share},
      {"ShareService.ListShares", kEdit, list_shares},
      {"ShareService.RevokeShare", kEdit, revoke_share},
      {"StreamService.StreamJointStates", kEdit, open_joint_stream},
      {"StyleService.TrainStyle", kEdit, train_style},
      {"StyleService.ListStyles", kView, list_styles},
      {"StyleService.DeleteStyle", kEdit, delete_style},
      {"StyleService.GetStyleMap", kView, get_style_map},
      {"WatchService.WatchRig", kView, open_watch},
  };
  return table;
}

}  // namespace rigcast::api
