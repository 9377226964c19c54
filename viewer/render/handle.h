#pragma once

#include <glad/gl.h>

#include <utility>

// Owners of OpenGL objects. Like everything in render/, they belong to the thread whose context is
// current, and must end before that context does.
namespace rigcast::viewer::gl {

// The parameters are the variables in which the loader keeps the functions.
template <auto& Generate, auto& Delete>
class Handle {
 public:
  Handle() { Generate(1, &id_); }
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() { Delete(1, &id_); }

  [[nodiscard]] GLuint id() const { return id_; }

 private:
  GLuint id_ = 0;
};

using Buffer = Handle<glGenBuffers, glDeleteBuffers>;
using Framebuffer = Handle<glGenFramebuffers, glDeleteFramebuffers>;
using Renderbuffer = Handle<glGenRenderbuffers, glDeleteRenderbuffers>;
using Sampler = Handle<glGenSamplers, glDeleteSamplers>;
using Texture = Handle<glGenTextures, glDeleteTextures>;
using VertexArray = Handle<glGenVertexArrays, glDeleteVertexArrays>;

// The texture unit on which each sampler of the shaders reads.
enum class Unit : GLint {
  kBaseTexture,
  kShadowMap,
  kGroundShadow,
  kDeformations,
  kSkinWeights,
  kMorphOffsets,
  kMetallicRoughnessTexture,
  kNormalTexture,
  kOcclusionTexture,
  kEmissiveTexture,
};

inline void bind(Unit unit, GLenum target, const Texture& texture) {
  glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
  glBindTexture(target, texture.id());
}

inline void set_enabled(GLenum capability, bool enabled) {
  (enabled ? glEnable : glDisable)(capability);
}

inline int integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

// Binds the buffer and replaces its content.
template <class Array>
void fill(GLenum target, const Buffer& buffer, const Array& values, GLenum usage) {
  glBindBuffer(target, buffer.id());
  glBufferData(target, static_cast<GLsizeiptr>(values.size() * sizeof(values[0])), values.data(),
               usage);
}

// An array that a shader reads by index.
struct BufferTexture {
  Buffer buffer;
  Texture texture;

  template <class Array>
  void assign(Unit unit, GLenum format, const Array& values, GLenum usage) const {
    fill(GL_TEXTURE_BUFFER, buffer, values, usage);
    bind(unit, GL_TEXTURE_BUFFER, texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer.id());
  }
};

}  // namespace rigcast::viewer::gl
