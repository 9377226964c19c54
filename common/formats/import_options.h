#pragma once

namespace rigcast::formats {

// The user's choices in how files are read; see ImportOptions in asset_service.proto.
struct ImportOptions {
  bool safety_limits = false;
  bool keep_gltf_axes = false;
};

}  // namespace rigcast::formats
