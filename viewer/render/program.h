#pragma once

#include <glad/gl.h>

#include <Eigen/Core>
#include <map>
#include <string>
#include <string_view>

namespace rigcast::viewer {

class Program {
 public:
  // Builds it from two files of shaders/, with the `#define` lines in `defines` before each.
  Program(std::string_view vertex_file, std::string_view fragment_file, std::string_view defines);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  void use() const;

  // The program must be in use. A uniform that this variant does not read is ignored.
  void set(const char* name, int value) const;
  void set(const char* name, double value) const;
  void set(const char* name, const Eigen::Vector4d& value) const;
  void set(const char* name, const Eigen::Matrix4d& value) const;

 private:
  GLuint id_;
};

// Builds each variant when first asked. A software renderer pays for every branch of a shader at
// every pixel, so features are chosen with `#define` rather than with uniforms.
class ProgramVariants {
 public:
  ProgramVariants(std::string_view vertex_file, std::string_view fragment_file)
      : vertex_file_(vertex_file), fragment_file_(fragment_file) {}

  const Program& use(const std::string& defines = "");

 private:
  std::string vertex_file_;
  std::string fragment_file_;
  std::map<std::string, Program> by_defines_;
};

// "#define <macro>\n", or nothing.
std::string define_if(bool wanted, std::string_view macro);

}  // namespace rigcast::viewer
