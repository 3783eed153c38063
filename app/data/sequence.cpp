#include "data/sequence.hpp"

#include <charconv>
#include <format>
#include <regex>

#include "support/errors.hpp"

namespace app {

std::optional<Sequence> Sequence::parse(const std::string& pattern) {
  // The number may not stand in a folder's name.
  const std::regex number("%(?:0([1-9][0-9]?))?d(?![^/]*/)");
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

std::optional<std::uint64_t> Sequence::number_of(const std::string& file_name) const {
  const std::size_t folder = before_.rfind('/') + 1;
  const std::size_t start = before_.size() - folder;
  if (file_name.size() <= start + after_.size()) return std::nullopt;
  std::uint64_t number = 0;
  const auto read =
      std::from_chars(&file_name[start], &file_name[file_name.size() - after_.size()], number);
  if (read.ec != std::errc{} || name(number).substr(folder) != file_name) return std::nullopt;
  return number;
}

}  // namespace app
