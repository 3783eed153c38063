#include "devices/gl/programs.hpp"

#include "compile/spirv/opengl.hpp"

namespace app::gl {
namespace {

/// Throws the driver's log unless `status` is true.
void require(const std::string& label, GLuint name, GLenum status, auto get, auto get_log) {
  GLint value = 0;
  get(name, status, &value);
  if (value == GL_TRUE) return;
  get(name, GL_INFO_LOG_LENGTH, &value);
  std::string log(static_cast<std::size_t>(value), '\0');
  get_log(name, value, &value, log.data());
  throw CompileError(label, log.substr(0, static_cast<std::size_t>(value)));
}

/// Returns OpenGL's number for each binding, and then that for a checked kernel's report.
std::vector<unsigned> units_of(const Plan& plan, std::span<const Binding> bindings) {
  std::vector<unsigned> units(bindings.size() + 1, count_bindings(plan, bindings, Kind::buffer));
  for (std::size_t slot = 0; slot < bindings.size(); ++slot)
    units[slot] =
        count_bindings(plan, bindings.first(slot), plan.resources[bindings[slot].resource].kind);
  return units;
}

}  // namespace

Program::Program(std::string label, std::function<Shaders()> compile)
    : label_(std::move(label)), shaders_(std::move(compile), Urgency::ahead) {}

void Program::link(bool wait) {
  const std::scoped_lock lock(linking_);
  if (program_) return;
  Object program(GL_PROGRAM);
  for (const auto& [type, code] : shaders_.get()) {
    const Object shader(type);
    const GLuint name = shader.name();
    glShaderBinary(1, &name, GL_SHADER_BINARY_FORMAT_SPIR_V_ARB, code.data(),
                   static_cast<GLsizei>(std::span(code).size_bytes()));
    glSpecializeShaderARB(name, "main", 0, nullptr, nullptr);
    require(label_, name, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
    glAttachShader(program.name(), name);
  }
  glLinkProgram(program.name());
  if (wait) {
    require(label_, program.name(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
    glFinish();
  }
  check_errors();
  program_ = std::move(program);
}

GLuint Program::name() {
  if (!checked_) link();
  const GLuint name = program_ ? program_->name() : 0;
  if (!checked_) require(label_, name, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
  checked_ = true;
  return name;
}

std::vector<std::shared_ptr<Program>> Programs::start(const Plan& plan, Math math) {
  programs_.reserve(2 * plan.kernels.size());
  std::vector<std::shared_ptr<Program>> programs;
  for (const Kernel& kernel : plan.kernels) {
    const ComputeShader shader(plan, kernel, traits_, math, Language::gl);
    programs.push_back(programs_.get(
        shader.source(), kernel.pass.label,
        [shader, units = units_of(plan, kernel.pass.bindings), nvidia = is_nvidia()] {
          return Program::Shaders{{GL_COMPUTE_SHADER, for_opengl(shader.compile(), units, nvidia)}};
        }));
  }
  return programs;
}

std::vector<std::shared_ptr<Program>> Programs::compute(const Plan& plan, Math math) {
  std::vector<std::shared_ptr<Program>> programs = start(plan, math);
  // All links start before any is waited for, so that a driver can work on several.
  for (const auto& program : programs) program->link();
  for (const auto& program : programs) program->name();
  return programs;
}

std::shared_ptr<Program> Programs::drawing(const Plan& plan, const Drawing& drawing) {
  const DrawingSource source = drawing_source(plan, drawing);
  const std::string& label = drawing.pass.label;
  std::shared_ptr program =
      programs_.get(source.vertex + source.fragment, label,
                    [=, units = units_of(plan, drawing.pass.bindings), nvidia = is_nvidia()] {
                      const auto compile = [&](const std::string& text, ShaderStage stage) {
                        return for_opengl(compile_spirv(label, text, stage), units, nvidia);
                      };
                      return Program::Shaders{
                          {GL_VERTEX_SHADER, compile(source.vertex, ShaderStage::vertex)},
                          {GL_FRAGMENT_SHADER, compile(source.fragment, ShaderStage::fragment)}};
                    });
  program->name();
  return program;
}

bool Programs::prepare(const Plan& plan, Math math) {
  const std::vector<std::shared_ptr<Program>> programs = start(plan, math);
  if (!second_context_) second_context_ = context_.share();
  if (!second_context_) return true;
  bool ready = true;
  for (const auto& program : programs) {
    // A failure stays in the future: whoever needs the program meets it again.
    if (!program->linked_elsewhere.valid()) {
      const auto task =
          std::make_shared<std::packaged_task<void()>>([this, wanted = std::weak_ptr(program)] {
            if (const auto alive = wanted.lock(); alive && second_context_->make_current())
              alive->link(true);
          });
      program->linked_elsewhere = task->get_future();
      linker_.add([task] { (*task)(); }, Urgency::needed);
    }
    ready &=
        program->linked_elsewhere.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  return ready;
}

}  // namespace app::gl
