#include "data/sequence.hpp"

#include <format>
#include <regex>

#include "support/errors.hpp"

namespace app {

std::optional<Sequence> Sequence::parse(const std::string& pattern) {
  // Not in a folder's name.
  const std::regex number("%(?:0([1-9]))?d(?![^/]*/)");
  std::smatch match;
  if (!std::regex_search(pattern, match, number)) return std::nullopt;
  Sequence sequence;
  sequence.before_ = match.prefix();
  sequence.after_ = match.suffix();
  if (match[1].matched) sequence.digits_ = std::stoi(match.str(1));
  if (std::regex_search(sequence.after_, number))
    throw InputError(std::format("'{}' has more than one place for the frame's number", pattern));
  return sequence;
}

std::string Sequence::name(std::uint64_t number) const {
  return std::format("{}{:0{}}{}", before_, number, digits_, after_);
}

}  // namespace app
