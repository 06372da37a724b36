// Option values, to and from text. Every reader throws InputError, saying what it expected.
#pragma once

#include <fmt/format.h>

#include <charconv>
#include <string>
#include <vector>

#include "app/names.hpp"

namespace fvmg {

using Boundaries = decltype(Domain::boundary);

std::string lower_case(std::string text);
std::vector<std::string> split(const std::string& text, char separator);

template <class Number>
Number read_number(const std::string& text, Number least, Number most) {
  std::string digits = text;
  std::erase(digits, '_');  // as in TOML's 32_768
  Number value{};
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error == std::errc{} && stop == end && least <= value && value <= most) return value;
  throw InputError(fmt::format("'{}' is not a {}number from {} to {}{}", text,
                               std::is_integral_v<Number> ? "whole " : "", least, most,
                               text.find(',') == std::string::npos ? "" : "; a number has no comma"));
}

template <class Choice>
Choice read_choice(const std::string& text) {
  constexpr auto names = spellings(Choice{});
  for (std::size_t position = 0; position < names.size(); ++position) {
    if (lower_case(text) == names[position]) return static_cast<Choice>(position);
  }
  throw InputError(fmt::format("'{}' is not one of {}", text, fmt::join(names, ", ")));
}

int read_order(const std::string& text);
Equation read_equation(const std::string& text);
// "256" or "256x256x512"
Index3 read_extent(const std::string& text);
// One kind for the whole domain, or three for the axes, or six for the faces, with commas.
Boundaries read_boundaries(const std::string& text);

// "256x256x512"
std::string to_text(Index3 extent);
// The shortest text that read_boundaries() reads back.
std::string to_text(const Boundaries& boundaries);

}  // namespace fvmg
