// early returns
long f(long a, long b) { if (a < 3) return 1; else if (a < b) { return 2; } if (long c = a - 7; c > 9) return c; if (int d = a % 2) return d + 5; return 0; }
// a switch falls through
long f(long a, long b) { long r = 0; switch (b) { case 1: r += 1; case 2: r += 10; break; default: r += 100; [[fallthrough]]; case 4: case 5: { r += 1000; if (a > 3) break; } case 9: r += a; } return r; }
// a switch with no default
long f(long a, long b) { switch (a % 4) { case 0: return 5; case 1: b *= 2; break; case 2: long c; c = b; b = c + 1; } return b; }
// a switch in a loop
long f(long a, long b) { long r = 0; for (int i = 0; i < b; ++i) { switch (i % 3) { case 0: continue; case 1: r += a; break; default: r *= 2; } r++; } return r; }
// loops of each kind
long f(long a, long b) { long r = 0; while (a > 0) { a /= 2; r++; } do { r += 10; b -= 2; } while (b > 0); for (;;) { if (++r % 7 == 0) break; } return r; }
// a do-while that breaks at once
long f(long a, long b) { do { if (a > 5) break; if (a > 2) continue; b += 100; } while (0); return b; }
// a sum in closed form
long f(long a, long b) { long r = 0; for (long i = 0; i < a * 100; i += b) r += i * 2 + 1; return r; }
// an unsigned sum that wraps
long f(uint32_t a, uint32_t b) { uint16_t r = 0; for (uint32_t i = 0; i < a * 10; i++) { uint32_t step = 999 * b; r += step; } return r; }
// counting down
long f(size_t a, size_t b) { long r = 0; for (size_t i = a % 8; i-- > 0;) r += i; for (int i = b, j = 0; i > j; i--, j++) r += 1000; return r; }
// nested loops
long f(long a, long b) { long r = 0; for (int i = 0; i < b; i++) for (int j = 0; j < i; j++) { if (j == 5) return -r; r += a; } return r; }
// recursion
constexpr long Log2(long x) { return x <= 1 ? 0 : 1 + Log2(x / 2); }
long f(long a, long b) { return Log2(a) + 10 * Log2(1024); }
// inner names hide outer ones
long x = 7;
long f(long a, long b) { long r = x; long x = a; { long x = b; r += x * 10; } return r + x * 100; }
// variables at file level
long counter; static int step = 2; void Bump() { counter += step; }
long f(long a, long b) { counter = 0; if (a > 3) Bump(); Bump(); return counter; }
// a try that cannot throw
long f(long a, long b) { try { a = a / b; if (a > 3) return 1; } catch (...) { a = -1; } return a; }
// lambdas capture
long f(long a, long b) { auto copy = [=](long k) { return a * k; }; auto ref = [&] { a += b; }; auto mixed = [&a, b, c = a + 1](auto k) -> int { return a + b + c + k; }; ref(); b = 0; return copy(2) * 1000 + mixed(1.5); }
// a lambda with a state
long f(long a, long b) { auto next = [a]() mutable { return a++; }; next(); return next() * 100 + a; }
// functions as arguments
template <class F> long Twice(F g, long x) { return g(g(x)); } long Inc(long x) { return x + 1; } long Apply(long (*g)(long), long x) { return g(x); }
const auto half = [](long x) { return x / 2; };
long f(long a, long b) { return Twice([b](long x) { return x * b; }, a) + Twice(Inc, a) + Apply(&Inc, b) + half(a); }
// a std::function converts
long f(long a, long b) { std::function<uint8_t(int)> g = [b](long x) { return x * b; }; return g(a * 1.5); }
// a constant that is static
long f(long a, long b) { static const int sizes[] = {1, 2, 4, 8}; static constexpr int k = 3; return sizes[a % 4] * k; }
// local types
long f(long a, long b) { struct L { long v; long Twice() const { return 2 * v; } }; using T = uint8_t; typedef short S; enum { K = 4 }; using std::min; L l{a}; return l.Twice() + T(a * 10) + S(b) + K + min(a, b); }
// goto a later statement
long f(long a, long b) { long r = 1; if (a > 16) goto out; r = a * b; if (b == 2) goto out; r += 5; out: return r * 2; }
// goto crossing labels
long f(long a, long b) { long r = 0, t; if (a < 3) goto one; if (b < 3) goto two; r = 100; goto done; one: r += 1; if (b == 4) goto done; two: also: t = a; r += 10 * t; done: return r; }
// goto out of loops and a switch
long f(long a, long b) { long r = 0; for (int i = 0; i < 4; i++) { switch (b) { case 1: goto next; case 2: r += 2; break; default: if (i == a) goto fail; } r += i; next: r++; } return r; fail: return -r; }
// goto out of a loop of any length
long f(long a, long b) { long i; for (i = a; i > 0; i--) { if (i % b == 0) goto found; } return -1; found: return i; }
// goto in a macro
#define TRY(call, label) do { if ((status = (call)) != 0) goto label; } while (0)
long Step(long x) { return x % 3; }
long f(long a, long b) { long status = 0, r = 7; TRY(Step(a), fail); r *= b; TRY(Step(b), fail); exit: return r + status; fail: r = -r; return r * 10 + status; }
// goto ends the objects of a block
struct Add { long& to; ~Add() { to += 100; } };
long Run(long& r, long a) { Add outer{r}; { Add inner{r}; if (a > 3) goto out; r += a; } r *= 2; out: return r; }
long f(long a, long b) { long r = b; long inside = Run(r, a); return inside * 1000 + r; }
