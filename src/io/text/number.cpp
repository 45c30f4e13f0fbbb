// The one use of C++ on the host: <charconv> is exact and five times as fast as strtod.
#include "io/text/number.h"

#include <algorithm>
#include <charconv>

namespace {

// from_chars reports underflow and overflow alike. Either way the number is extreme, so the sign
// of its decimal order tells them apart.
bool is_tiny(const char *at, const char *end) {
    const char *exponent = std::find_if(at, end, [](char c) { return c == 'e' || c == 'E'; });
    const char *point = std::find(at, exponent, '.');
    const char *leading = std::find_if(at, exponent, [](char c) { return c >= '1' && c <= '9'; });
    int64_t power = 0;
    if (exponent < end && !spri_parse_integer(exponent + 1, end, &power))
        return exponent[1] == '-';
    return power < leading - point;
}

template <class Real>
const char *parse_plain(const char *at, const char *end, double *value) {
    Real parsed = 0;
    const auto [stop, outcome] = std::from_chars(at, end, parsed);
    if (outcome == std::errc::result_out_of_range && is_tiny(at, stop))
        parsed = *at == '-' ? -Real{0} : Real{0};
    else if (outcome != std::errc{})
        return nullptr;
    *value = parsed;
    return stop;
}

bool is_fortran_exponent(char c) {
    return c == 'D' || c == 'd';
}

template <class Real>
const char *parse(const char *at, const char *end, double *value) {
    const char *stop = parse_plain<Real>(at, end, value);
    if (!stop || stop == end || !is_fortran_exponent(*stop))
        return stop;
    char copy[128] = {};
    const size_t length = std::min(static_cast<size_t>(end - at), sizeof copy);
    std::replace_copy_if(at, at + length, copy, is_fortran_exponent, 'e');
    stop = parse_plain<Real>(copy, copy + length, value);
    return stop ? at + (stop - copy) : nullptr;
}

const char *past_plus(const char *at, const char *end) {
    return at + (end - at > 1 && at[0] == '+' && at[1] != '-');
}

} // namespace

const char *spri_parse_real(const char *at, const char *end, bool single, double *value) {
    return (single ? parse<float> : parse<double>)(past_plus(at, end), end, value);
}

const char *spri_parse_integer(const char *at, const char *end, int64_t *value) {
    const auto [stop, outcome] = std::from_chars(past_plus(at, end), end, *value);
    return outcome == std::errc{} ? stop : nullptr;
}

char *spri_format_integer(char *to, int64_t value) {
    return std::to_chars(to, to + SPRI_NUMBER_CHARS, value).ptr;
}

char *spri_format_real(char *to, double value, bool single) {
    char *end = to + SPRI_NUMBER_CHARS;
    return (single ? std::to_chars(to, end, static_cast<float>(value))
                   : std::to_chars(to, end, value))
        .ptr;
}
