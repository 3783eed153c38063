#include "compile/native/signature.hpp"

#include <algorithm>
#include <cctype>

#include "compile/native/element_fit.hpp"
#include "support/text.hpp"

namespace app::native {
namespace {

using Source = CudaField::Source;

template <class Range>
std::optional<std::size_t> index_of(const Range& items, const std::string& name) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].name == name) return i;
  }
  return std::nullopt;
}

std::vector<std::string> names_in(const Pass& pass) {
  std::vector<std::string> names;
  names.reserve(pass.bindings.size() + pass.arguments.size());
  for (const Binding& binding : pass.bindings) names.push_back(binding.name);
  for (const Argument& argument : pass.arguments) names.push_back(argument.name);
  return names;
}

bool is_integer(const Type& type) {
  return type.kind == Type::Kind::integer || type.kind == Type::Kind::unsigned_integer;
}

bool is_float3(const Type& type) {
  return type.size == 3 * sizeof(float) && !element_mismatch(type, {Scalar::f32, 3});
}

/// Returns how an argument's words become a value of the type, if they can.
std::optional<Source> conversion(const Argument& argument, const Type& type) {
  if (argument.type == ArgumentType::vec3)
    return is_float3(type) ? std::optional(Source::words) : std::nullopt;
  if (argument.type == ArgumentType::f32) {
    if (type.kind != Type::Kind::real) return std::nullopt;
    return type.size == 2 ? Source::half : type.size == 8 ? Source::real64 : Source::words;
  }
  if (type.kind == Type::Kind::boolean) return Source::boolean;
  return is_integer(type) && type.size <= 8 ? std::optional(Source::integer) : std::nullopt;
}

std::string remedy_for_argument(const Type& type) {
  if (type.kind == Type::Kind::pointer) return "make it a buffer";
  if (type.kind == Type::Kind::surface) return "make it an image";
  if (type.kind == Type::Kind::real) return "give it a parameter with type = \"float\"";
  if (type.kind == Type::Kind::boolean) return "give it a parameter with type = \"bool\"";
  return is_integer(type) ? "give it a parameter with type = \"int\""
                          : "change its type in the kernel";
}

void require_fit(const std::string& subject, const Type& type, const Resource& resource) {
  const bool image = resource.kind == Kind::image;
  if (type.kind != (image ? Type::Kind::surface : Type::Kind::pointer)) {
    throw Mismatch(std::format("{}, but '{}' is {}", subject, resource.name,
                               image ? "an image, which arrives as a cudaSurfaceObject_t"
                                     : "a buffer, which arrives as a pointer"));
  }
  if (image) return;
  if (const auto why = element_mismatch(type.members[0].type, resource.format))
    throw Mismatch(std::format("{}, but the buffer '{}' {}", subject, resource.name, *why));
}

}  // namespace

std::vector<CudaField> Matcher::match_parameters(const std::vector<Variable>& parameters) {
  std::vector<CudaField> fields;
  if (parameters.size() == 1 && parameters[0].type.name == "Arguments" && kernel_.bind.empty()) {
    match_in_order(parameters[0], fields);
    return fields;
  }
  for (const Variable& parameter : parameters) {
    // A kernel cannot read a parameter that has no name.
    if (!parameter.name.empty())
      match(parameter, parameter.name, parameter.offset, parameters, fields);
  }
  return fields;
}

CudaConstant Matcher::match_constant(const std::string& symbol, const Variable& variable) {
  noun_ = "__constant__ variable";
  const Type& type = variable.type;
  CudaConstant constant{symbol, {.size = type.size}};
  const auto slot = index_of(kernel_.pass.bindings, name_in_pass(variable.name, {}));
  if (!slot || type.kind == Type::Kind::pointer || type.kind == Type::Kind::surface) {
    match(variable, variable.name, 0, {}, constant.value.fields);
    return constant;
  }
  const Resource& resource = plan_.resources[kernel_.pass.bindings[*slot].resource];
  const std::string subject = std::format("the {} '{}' is {}", noun_, variable.name, type.name);
  const Type& element = type.kind == Type::Kind::array ? type.members[0].type : type;
  require_fit(subject, {Type::Kind::pointer, "", 0, {{"", element}}}, resource);
  if (resource.bytes() > type.size) {
    throw Mismatch(std::format("{}, which has {} bytes, but the buffer '{}' has {}", subject,
                               type.size, resource.name, resource.bytes()));
  }
  constant.buffer = slot;
  return constant;
}

void Matcher::require_binds_used() const {
  for (const auto& [name, given] : kernel_.bind) {
    if (!used_binds_.contains(name))
      throw Mismatch(std::format("'bind' names '{}', but the kernel has no such parameter", name));
  }
}

std::string Matcher::name_in_pass(const std::string& path, const std::vector<Variable>& siblings) {
  const std::string own = path.substr(path.rfind('.') + 1);
  for (const std::string& key : {path, own}) {
    if (kernel_.bind.contains(key)) return kernel_.bind.at(*used_binds_.insert(key).first);
  }
  std::string joined = path;
  std::ranges::replace(joined, '.', '_');
  // A scene's names start with a small letter, and a kernel's need not.
  std::string initial = own;
  initial[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(initial[0])));
  std::string small = own;
  std::ranges::transform(own, small.begin(), [](unsigned char each) { return std::tolower(each); });
  const std::vector<std::string> names = names_in(kernel_.pass);
  for (const std::string& name : {joined, own, initial, small}) {
    if (std::ranges::count(names, name) != 0 && (name == own || !index_of(siblings, name)))
      return name;
  }
  return {};
}

void Matcher::match(const Variable& variable, const std::string& path, std::size_t offset,
                    const std::vector<Variable>& siblings, std::vector<CudaField>& fields) {
  const Pass& pass = kernel_.pass;
  const Type& type = variable.type;
  const std::string name = name_in_pass(path, siblings);
  const std::string subject = std::format("the {} '{}' is {}", noun_, path, type.name);
  if (const auto slot = index_of(pass.bindings, name)) {
    require_fit(subject, type, plan_.resources[pass.bindings[*slot].resource]);
    fields.push_back({Source::handle, *slot, offset, type.size});
  } else if (const auto index = index_of(pass.arguments, name)) {
    const Argument& argument = pass.arguments[*index];
    const auto source = conversion(argument, type);
    if (!source) {
      throw Mismatch(std::format("{}, but the argument '{}' is {}; {}", subject, name,
                                 argument.type_name(), remedy_for_argument(type)));
    }
    fields.push_back({*source, pass.argument_word(*index), offset, type.size});
  } else if (type.kind == Type::Kind::record) {
    for (const Variable& member : type.members) {
      match(member, member.name.empty() ? path : path + '.' + member.name, offset + member.offset,
            type.members, fields);
    }
  } else {
    refuse_unknown(variable, path);
  }
}

void Matcher::refuse_unknown(const Variable& variable, const std::string& path) const {
  using enum Type::Kind;
  const Type::Kind kind = variable.type.kind;
  if (kind == texture) {
    throw Mismatch(std::format(
        "the {} '{}' is a cudaTextureObject_t, but images arrive as cudaSurfaceObject_t", noun_,
        path));
  }
  const std::string list =
      kind == pointer || kind == array ? "a buffer of that name in 'read', 'write' or 'update'"
      : kind == surface                ? "an image of that name in 'read', 'write' or 'update'"
                                       : "a parameter of that name in 'arguments'";
  const std::vector<std::string> names = names_in(kernel_.pass);
  throw Mismatch(std::format(
      "the pass has nothing for the {} '{}' ({}); list {}, or add bind = {{ \"{}\" = \"NAME\" }}{}",
      noun_, path, variable.type.name, list, path,
      names.empty() ? "" : " with one of: " + join(names, ", ")));
}

/// A struct Arguments mirrors the GLSL side, so it must hold all of the pass's names in their
/// order. Its pointers may have any type.
void Matcher::match_in_order(const Variable& arguments, std::vector<CudaField>& fields) const {
  const Pass& pass = kernel_.pass;
  const std::vector<Variable>& members = arguments.type.members;
  const auto add = [&](const std::string& name, std::string_view wanted, Source source,
                       std::size_t index, const auto& fits) {
    const auto found = index_of(members, name);
    if (!found)
      throw Mismatch(std::format("the field '{}' is missing from struct Arguments", name));
    const Variable& member = members[*found];
    if (*found != fields.size() || !fits(member.type)) {
      const std::size_t end = fields.empty() ? 0 : fields.back().offset + fields.back().size;
      throw Mismatch(std::format("the field '{}' must be one {} at byte {}", name, wanted, end));
    }
    fields.push_back({source, index, member.offset, member.type.size});
  };
  for (std::size_t slot = 0; const Binding& binding : pass.bindings) {
    const bool buffer = plan_.resources[binding.resource].kind == Kind::buffer;
    add(binding.name, buffer ? "pointer" : "cudaSurfaceObject_t", Source::handle, slot++,
        [&](const Type& type) {
          return buffer ? type.kind == Type::Kind::pointer
                        : type.kind == Type::Kind::surface || (is_integer(type) && type.size == 8);
        });
  }
  for (std::size_t index = 0; const Argument& argument : pass.arguments) {
    add(argument.name, argument.type == ArgumentType::vec3 ? "float3" : argument.type_name(),
        Source::words, pass.argument_word(index++), [&](const Type& type) {
          const bool is_bool = type.kind == Type::Kind::boolean;
          return conversion(argument, type) && (is_bool ? argument.type == ArgumentType::boolean
                                                        : type.size == 4 * argument.words());
        });
  }
  if (members.size() == fields.size()) return;
  throw Mismatch(
      std::format("struct Arguments has a field after '{}' that the pass does not list",
                  fields.empty() ? "its opening brace" : members[fields.size() - 1].name));
}

}  // namespace app::native
