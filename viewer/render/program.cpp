#include "viewer/render/program.h"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "common/base/error.h"
#include "common/base/text.h"
#include "viewer/render/handle.h"

namespace rigcast::viewer {
namespace {

constexpr std::array<std::pair<const char*, gl::Unit>, 10> kSamplers{{
    {"base_texture", gl::Unit::kBaseTexture},
    {"metallic_roughness_texture", gl::Unit::kMetallicRoughnessTexture},
    {"normal_texture", gl::Unit::kNormalTexture},
    {"occlusion_texture", gl::Unit::kOcclusionTexture},
    {"emissive_texture", gl::Unit::kEmissiveTexture},
    {"shadow_map", gl::Unit::kShadowMap},
    {"ground_shadow", gl::Unit::kGroundShadow},
    {"deformations", gl::Unit::kDeformations},
    {"skin_weights", gl::Unit::kSkinWeights},
    {"morph_offsets", gl::Unit::kMorphOffsets},
}};

std::string_view shader_source(std::string_view file) {
  static const std::map<std::string_view, std::string_view> sources{
#include "shader_sources.inc"
  };
  return sources.at(file);
}

// GLSL has no #include, so such a line is replaced here. An included file includes no other.
std::string with_includes(std::string_view source) {
  constexpr std::string_view kInclude = "#include \"";
  std::string text;
  while (!source.empty()) {
    const std::string_view line = take_line(source);
    const bool includes = line.starts_with(kInclude);
    text += includes
                ? shader_source(line.substr(kInclude.size(), line.size() - kInclude.size() - 1))
                : line;
    text += '\n';
  }
  return text;
}

void attach_shader(GLuint program, GLenum stage, std::string_view file, std::string_view defines) {
  const std::string text =
      fmt::format("#version 330 core\n{}{}\n#line 1\n{}", defines, shader_source("common.glsl"),
                  with_includes(shader_source(file)));
  const char* characters = text.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &characters, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lasts as long as the program.
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  if (compiled != 0) return;
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  fail(ErrorCode::kInternal, "the OpenGL driver refused shader {}: {}", file, log.data());
}

void link_program(GLuint program) {
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked != 0) return;
  std::array<char, 2048> log{};
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  fail(ErrorCode::kInternal, "the OpenGL driver could not link the shaders: {}", log.data());
}

}  // namespace

Program::Program(std::string_view vertex_file, std::string_view fragment_file,
                 std::string_view defines)
    : id_(glCreateProgram()) {
  attach_shader(id_, GL_VERTEX_SHADER, vertex_file, defines);
  attach_shader(id_, GL_FRAGMENT_SHADER, fragment_file, defines);
  link_program(id_);
  use();
  for (const auto& [name, unit] : kSamplers) set(name, static_cast<int>(unit));
}

Program::~Program() { glDeleteProgram(id_); }

void Program::use() const { glUseProgram(id_); }

void Program::set(const char* name, int value) const {
  glUniform1i(glGetUniformLocation(id_, name), value);
}

void Program::set(const char* name, double value) const {
  glUniform1f(glGetUniformLocation(id_, name), static_cast<float>(value));
}

void Program::set(const char* name, const Eigen::Vector4d& value) const {
  const Eigen::Vector4f narrowed = value.cast<float>();
  glUniform4fv(glGetUniformLocation(id_, name), 1, narrowed.data());
}

void Program::set(const char* name, const Eigen::Matrix4d& value) const {
  const Eigen::Matrix4f narrowed = value.cast<float>();
  glUniformMatrix4fv(glGetUniformLocation(id_, name), 1, GL_FALSE, narrowed.data());
}

const Program& ProgramVariants::use(const std::string& defines) {
  const Program& program =
      by_defines_.try_emplace(defines, vertex_file_, fragment_file_, defines).first->second;
  program.use();
  return program;
}

std::string define_if(bool wanted, std::string_view macro) {
  return wanted ? fmt::format("#define {}\n", macro) : "";
}

}  // namespace rigcast::viewer
