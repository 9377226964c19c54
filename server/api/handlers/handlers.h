#pragma once

#include "rigcast/v1/admin_service.pb.h"
#include "rigcast/v1/asset_service.pb.h"
#include "rigcast/v1/authoring_service.pb.h"
#include "rigcast/v1/clip_service.pb.h"
#include "rigcast/v1/cluster_service.pb.h"
#include "rigcast/v1/collision_service.pb.h"
#include "rigcast/v1/export_service.pb.h"
#include "rigcast/v1/grab_service.pb.h"
#include "rigcast/v1/history_service.pb.h"
#include "rigcast/v1/humanoid_service.pb.h"
#include "rigcast/v1/ik_service.pb.h"
#include "rigcast/v1/kinematics_service.pb.h"
#include "rigcast/v1/marker_service.pb.h"
#include "rigcast/v1/mesh_service.pb.h"
#include "rigcast/v1/playback_service.pb.h"
#include "rigcast/v1/pose_service.pb.h"
#include "rigcast/v1/rig_service.pb.h"
#include "rigcast/v1/share_service.pb.h"
#include "rigcast/v1/style_service.pb.h"
#include "server/api/method.h"

// The handlers that methods.cpp lists. Each line declares a function, of a kind that method.h
// explains. The .proto files say what each does.
namespace rigcast::api {

// admin.cpp
Unary<v1::WhoAmIRequest, v1::WhoAmIResponse> who_am_i;
ServerStreaming<v1::BackupRequest, v1::BackupResponse> backup;
Unary<v1::VerifyStorageRequest, v1::VerifyStorageResponse> verify_storage;

// assets.cpp
ClientStreaming<v1::UploadAssetRequest, v1::UploadAssetResponse> upload_asset;
ServerStreaming<v1::DownloadAssetRequest, v1::DownloadAssetResponse> download_asset;

// authoring.cpp
Unary<v1::CreateClipRequest, v1::CreateClipResponse> create_clip;
Unary<v1::EditClipRequest, v1::EditClipResponse> edit_clip;
Unary<v1::DeleteClipRequest, v1::DeleteClipResponse> delete_clip;
RigQuery<v1::ListKeysRequest, v1::ListKeysResponse> list_keys;
Unary<v1::StartRecordingRequest, v1::StartRecordingResponse> start_recording;
Unary<v1::StopRecordingRequest, v1::StopRecordingResponse> stop_recording;
ServerStreaming<v1::BakeClipRequest, v1::BakeClipResponse> bake_clip;

// clips.cpp
RigQuery<v1::ListClipsRequest, v1::ListClipsResponse> list_clips;
Unary<v1::AddClipRequest, v1::AddClipResponse> add_clip;

// cluster.cpp
Unary<v1::ListServersRequest, v1::ListServersResponse> list_servers;

// collisions.cpp
RigQuery<v1::CheckCollisionsRequest, v1::CheckCollisionsResponse> check_collisions;
RigQuery<v1::BatchCheckCollisionsRequest, v1::BatchCheckCollisionsResponse> batch_check_collisions;
RigQuery<v1::CheckClipRequest, v1::CheckClipResponse> check_clip;
RigQuery<v1::ListExclusionsRequest, v1::ListExclusionsResponse> list_exclusions;
RigQuery<v1::PlanMotionRequest, v1::PlanMotionResponse> plan_motion;

// export.cpp
ServerStreaming<v1::ExportRigRequest, v1::ExportRigResponse> export_rig;

// grabs.cpp
RigQuery<v1::GetGripsRequest, v1::GetGripsResponse> get_grips;
RigQuery<v1::PlanGrabRequest, v1::PlanGrabResponse> plan_grab;

// history.cpp
RigQuery<v1::ListHistoryRequest, v1::ListHistoryResponse> list_history;
Unary<v1::UndoRequest, v1::UndoResponse> undo;
Unary<v1::RedoRequest, v1::RedoResponse> redo;
Unary<v1::RestoreRevisionRequest, v1::RestoreRevisionResponse> restore_revision;

// humanoids.cpp
RigQuery<v1::GetBoneMapRequest, v1::GetBoneMapResponse> get_bone_map;
Unary<v1::MirrorPoseRequest, v1::MirrorPoseResponse> mirror_pose;
Unary<v1::ComputeRetargetedPoseRequest, v1::ComputeRetargetedPoseResponse> compute_retargeted_pose;
Unary<v1::ApplyRetargetedPoseRequest, v1::ApplyRetargetedPoseResponse> apply_retargeted_pose;

// ik.cpp
RigQuery<v1::SolveIkRequest, v1::SolveIkResponse> solve_ik;
RigQuery<v1::BatchSolveIkRequest, v1::BatchSolveIkResponse> batch_solve_ik;
RigQuery<v1::SolveIkPathRequest, v1::SolveIkPathResponse> solve_ik_path;

// kinematics.cpp and batch_compute_fk.cpp
RigQuery<v1::ComputeFkRequest, v1::ComputeFkResponse> compute_fk;
RigQuery<v1::BatchComputeFkRequest, v1::BatchComputeFkResponse> batch_compute_fk;
RigQuery<v1::ComputeVerticesRequest, v1::ComputeVerticesResponse> compute_vertices;

// markers.cpp
Unary<v1::UpdateMarkersRequest, v1::UpdateMarkersResponse> update_markers;
RigQuery<v1::ListMarkersRequest, v1::ListMarkersResponse> list_markers;
RigQuery<v1::GetMarkerRequest, v1::GetMarkerResponse> get_marker;

// meshes.cpp
RigQuery<v1::ListMeshesRequest, v1::ListMeshesResponse> list_meshes;
RigQuery<v1::GetMeshRequest, v1::GetMeshResponse> get_mesh;
RigQuery<v1::SolveMeshRequest, v1::SolveMeshResponse> solve_mesh;
Unary<v1::ApplyMeshRequest, v1::ApplyMeshResponse> apply_mesh;
Unary<v1::ResetMeshRequest, v1::ResetMeshResponse> reset_mesh;

// playback.cpp
Unary<v1::PlayRequest, v1::PlayResponse> play;
Unary<v1::UpdatePlaybackRequest, v1::UpdatePlaybackResponse> update_playback;
Unary<v1::StopPlaybackRequest, v1::StopPlaybackResponse> stop_playback;
RigQuery<v1::GetPlaybackRequest, v1::GetPlaybackResponse> get_playback;

// poses.cpp
RigQuery<v1::GetPoseRequest, v1::GetPoseResponse> get_pose;
Unary<v1::UpdatePoseRequest, v1::UpdatePoseResponse> update_pose;
Unary<v1::ApplyIkRequest, v1::ApplyIkResponse> apply_ik;
RigQuery<v1::ListPinsRequest, v1::ListPinsResponse> list_pins;
Unary<v1::UpdatePinsRequest, v1::UpdatePinsResponse> update_pins;
Unary<v1::SaveNamedPoseRequest, v1::SaveNamedPoseResponse> save_named_pose;
RigQuery<v1::ListNamedPosesRequest, v1::ListNamedPosesResponse> list_named_poses;
Unary<v1::ApplyNamedPoseRequest, v1::ApplyNamedPoseResponse> apply_named_pose;
Unary<v1::DeleteNamedPoseRequest, v1::DeleteNamedPoseResponse> delete_named_pose;

// rigs.cpp
Unary<v1::LoadRigRequest, v1::LoadRigResponse> load_rig;
Unary<v1::ListRigsRequest, v1::ListRigsResponse> list_rigs;
RigQuery<v1::DescribeRigRequest, v1::DescribeRigResponse> describe_rig;
Unary<v1::EditRigRequest, v1::EditRigResponse> edit_rig;
Unary<v1::DeleteRigRequest, v1::DeleteRigResponse> delete_rig;

// shares.cpp
Unary<v1::CreateShareRequest, v1::CreateShareResponse> create_share;
Unary<v1::ListSharesRequest, v1::ListSharesResponse> list_shares;
Unary<v1::RevokeShareRequest, v1::RevokeShareResponse> revoke_share;

// styles.cpp
ServerStreaming<v1::TrainStyleRequest, v1::TrainStyleResponse> train_style;
RigQuery<v1::ListStylesRequest, v1::ListStylesResponse> list_styles;
Unary<v1::DeleteStyleRequest, v1::DeleteStyleResponse> delete_style;
RigQuery<v1::GetStyleMapRequest, v1::GetStyleMapResponse> get_style_map;

}  // namespace rigcast::api
