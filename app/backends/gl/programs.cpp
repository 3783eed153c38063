#include "backends/gl/programs.hpp"

#include "compile/gl_log.hpp"

namespace app::gl {
namespace {

/// The log, unless `status` is true.
std::optional<std::string> failure(GLuint name, GLenum status, auto get, auto get_log) {
  GLint value = 0;
  get(name, status, &value);
  if (value == GL_TRUE) return std::nullopt;
  get(name, GL_INFO_LOG_LENGTH, &value);
  std::string log(static_cast<std::size_t>(value), '\0');
  get_log(name, value, &value, log.data());
  return log.substr(0, static_cast<std::size_t>(value));
}

}  // namespace

Programs::Linking::Linking(const Shaders& sources) {
  for (const auto& [type, source] : sources) {
    const GLuint shader = shaders.emplace_back(type).name();
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program.name(), shader);
  }
  glLinkProgram(program.name());
}

GLuint Programs::compute(const std::string& label, const std::string& source) {
  return program(label, {{GL_COMPUTE_SHADER, source}});
}

GLuint Programs::drawing(const std::string& label, const DrawingSource& source) {
  return program(label, {{GL_VERTEX_SHADER, source.vertex}, {GL_FRAGMENT_SHADER, source.fragment}});
}

void Programs::start(const std::string& source) { start(Shaders{{GL_COMPUTE_SHADER, source}}); }

void Programs::start(const Shaders& sources) {
  if (const auto sent = sent_.find(sources); sent != sent_.end()) {
    if (sent->second.errand->claimed.test_and_set()) return;
    sent_.erase(sent);
  }
  if (!linked_.contains(sources)) linking_.try_emplace(sources, sources);
}

bool Programs::prepare(const std::string& source) {
  const Shaders sources{{GL_COMPUTE_SHADER, source}};
  if (linked_.contains(sources) || linking_.contains(sources)) return true;
  if (!second_context_) {
    std::unique_ptr<Context> shared = context_.share();
    if (!shared) {
      start(sources);
      return true;
    }
    second_context_ = std::make_unique<ContextThread>(std::move(shared));
  }
  if (!sent_.contains(sources)) sent_.emplace(sources, send(sources));
  return sent_.at(sources).done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

Programs::Sent Programs::send(const Shaders& sources) {
  const auto errand = std::make_shared<Errand>();
  return {errand, second_context_->add([errand, sources] {
            if (errand->claimed.test_and_set()) return;
            GLint linked = GL_FALSE;
            errand->result = std::make_unique<Linking>(sources);
            glGetProgramiv(errand->result->program.name(), GL_LINK_STATUS, &linked);
            glFinish();
            check_errors();
          })};
}

GLuint Programs::program(const std::string& label, const Shaders& sources) {
  if (const auto linked = linked_.find(sources); linked != linked_.end())
    return linked->second.name();

  start(sources);
  const auto sent = sent_.extract(sources);
  if (sent) sent.mapped().done.get();
  Linking linking = sent ? std::move(*sent.mapped().errand->result)
                         : std::move(linking_.extract(sources).mapped());
  for (const Object& shader : linking.shaders) {
    if (const auto log =
            failure(shader.name(), GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog))
      throw CompileError(label, with_file_names(*log, sources.at(shader.target())));
  }
  if (const auto log =
          failure(linking.program.name(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog))
    throw CompileError(label, with_file_names(*log, sources.begin()->second));
  return linked_.emplace(sources, std::move(linking.program)).first->second.name();
}

}  // namespace app::gl
