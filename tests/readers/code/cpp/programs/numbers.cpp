// small types are promoted
long f(long a, long b) { uint8_t x = a * 9, y = 200; int8_t z = x; return (x + y) * 1000 + z + (uint8_t)(x + y) + ~x; }
// signed meets unsigned
long f(int a, unsigned b) { return (a - 20 < b) + 2 * ((a - 20) / b) + (a - 20L) / b + (-1 < 1u) + (-1L < 1u); }
// division truncates
long f(int a, int b) { return (a - 20) / b * 100 + (a - 20) % b + a / -b + a % -b; }
// literals have types
long f(long a, long b) { return sizeof(1) + sizeof(1L) + sizeof(0xFFFFFFFF) + sizeof(4294967295) + 017 + 0b11 + 1'000 + 'a' + (0xFFFFFFFF + 1) + a-1; }
// floats are exact
long f(long a, long b) { double r = a / 4.0 - b * .5f; return (long)r * 100 + int(r * 8) + static_cast<int>(1e2 * 0.25) + a / b * 1.5; }
// casts in every spelling
using U = unsigned char; typedef short S;
long f(long a, long b) { return (U)-a + U(a * 20) + (S)(a * 2000) + static_cast<U>(b - 5) + int{3} + (unsigned)a + unsigned(b) + (long long)a + (a) - b + (U) + b; }
// masks and shifts
long f(uint32_t a, uint32_t b) { uint64_t big = (uint64_t)a << 33; return ((a + 7) & ~7u) + (big & ~(b - 1)) + (a & -a) + (a << 28) + (-int(a) >> b) + (a ^ b) + (a | 1 << b) + (~0u >> b) + (~0u << b); }
// compound assignments convert
long f(long a, long b) { uint8_t x = a; x *= 13; x -= b; x >>= 1; x |= 64; x ^= b; x %= 100; short s = 1; s <<= b + 7; int i = a; i *= 1.5; return x * 100000 + s + i; }
// increments
long f(long a, long b) { long x = a++; long y = --b; bool t = a; t += 1; return x * 100 + y * 10 + t + (a++, a); }
// logic is short
long f(long a, long b) { int n = 0; bool r = a > 3 && ++n > 0; bool s = a == 0 || 40 / a > b; return n * 100 + r * 10 + s + !a + !!b + (a and not b); }
// a conditional has a common type
long f(int a, unsigned b) { return (a > 5 ? -1 : b) / 2 + (true ? -a : 1u) + (a ? 1 : 2.5) * 2; }
// a conditional names a place
long f(long a, long b) { (a > b ? a : b) = 0; return a * 10 + b; }
// limits
long f(long a, long b) { return std::numeric_limits<int16_t>::max() + std::numeric_limits<int8_t>::min() + UINT16_MAX + INT32_MAX + std::numeric_limits<uint32_t>::digits + UINT64_C(5) + static_cast<uint32_t>(-1); }
// cmath
long f(long a, long b) { return std::ceil(a / 4.0) + std::floor(-a / 8.0) * 10 + std::round((a - 20) / 2.0) * 100 + std::pow(2, b) + std::abs(a - 20) + std::lround(a / 8.0) + std::fmod(a, 4.0) + (long)std::sqrt(a * a) + fmax(a, 7) + std::ceil(std::log2(b)); }
// min, max and clamp
long f(long a, long b) { return std::min(a, b) + 10 * std::max<int>(a, 7.0) + 100 * std::clamp(a, 5L, 20L) + std::min({a, b, 3L}) + (std::max)(a, b); }
// bit counts
long f(unsigned a, unsigned b) { return __builtin_clz(b) + 100 * __builtin_popcount(a) + 1000 * __builtin_ctz(b) + 10000 * std::bit_ceil(a) + std::bit_width(a) + std::bit_floor(a); }
// sizes
struct P { char c; double d; short s[3]; }; enum class E : uint16_t { x };
long f(long a, long b) { int t[5]; P p; return sizeof(P) + sizeof t + sizeof(t) / sizeof(t[0]) + sizeof(E) + sizeof(p.d) + alignof(P) + sizeof(int*) + sizeof(a++) + a + sizeof(unsigned long long); }
// bit-fields
struct B { unsigned low : 3; int high : 4; uint64_t wide : 40; };
long f(long a, long b) { B x{}; x.low = a; x.high = a; x.wide = -a; return (x.low - 9) * 100 + x.high + x.wide; }
// enums
enum Plain { A, B = 5, C, D = C * 2 }; enum class Mode : uint8_t { off, on = 200 }; typedef enum { X = 3 } Old; enum { LOOSE = 9 };
long f(long a, long b) { Mode m = a > 3 ? Mode::on : Mode::off; Plain p = static_cast<Plain>(b); Old o = X; return D + (m == Mode::on) * 100 + int(m) + (p == B) * 1000 + o + LOOSE + (p < C); }
// macros are text
#define TWICE(x) x + x
#define JOIN(x, y) x##y
#define FIRST(x, ...) (x)
#if defined(TWICE) && !defined(ABSENT) && ABSENT + 1 == 1
#define PICKED 3
#else
#define PICKED 4
#endif
long f(long a, long b) { long ab = 5; return TWICE(a) * 3 + JOIN(a, b) + FIRST(b, 1, 2) * PICKED; }
// signs are compared by exclusive or
long f(long a, long b) { return ((a - 5) ^ (b - 3)) >= 0 ? 1 : 2 + (((a ^ b) < 0)); }
