// namespaces
namespace x { constexpr int k = 1; namespace y { constexpr int k = 2; int G() { return k; } } int H(); inline namespace v1 { int I() { return 4; } } } int x::H() { return k + 2; }
namespace z = x::y; namespace { int J() { return 5; } } namespace w { using namespace x::y; using x::H; }
long f(long a, long b) { using namespace x; return k + 10 * z::G() + 100 * w::H() + 1000 * I() + 10000 * J() + w::k; }
// overloads by type
int H(int) { return 1; } int H(long) { return 2; } int H(double) { return 3; } int H(unsigned) { return 4; } int H(bool) { return 5; }
long f(long a, long b) { short s = 1; return H(a) + 10 * H(s) + 100 * H(1.f) + 1000 * H(1u) + 10000 * H(a > b) + 100000 * H('c'); }
// a later overload is not seen
int G(int) { return 1; } int Early(long x) { return G(x); } int G(long) { return 2; }
long f(long a, long b) { return Early(a) * 10 + G(a); }
// defaults stand on the declaration
long G(long x, long y = 3); long G(long p, long q) { return p * q; }
long f(long a, long b) { return G(a) + G(a, b); }
// templates deduce
template <class T> T Half(T x) { return x / 2; } template <class T, class U> auto Sum(T x, U y) -> decltype(x + y) { return x + y; } template <class R = uint8_t, class T> R Narrow(const T& x) { return x; }
long f(long a, long b) { return Half<double>(a) * 2 + Half(a) + Sum(1u, -2) + Narrow(a * 10) + Narrow<short>(a * 1000); }
// values as template arguments
template <uint32_t A, class T> constexpr T Up(T x) { return (x + A - 1) / A * A; } template <bool F> int Pick() { if constexpr (F) return 1; else return 2; } constexpr int N = 8;
long f(long a, long b) { return Up<N>(a) + Up<N * 2>(a) + Up<sizeof(int)>(b) + Pick<(N > 3)>() + Pick<false>(); }
// a plain function beats a template
template <class T> int G(T) { return 1; } int G(long) { return 2; } template <> int G<short>(short) { return 3; } template <class T> int G(T*) { return 4; }
long f(long a, long b) { return G(a) + 10 * G(1) + 100 * G<long>(a) + 1000 * G(short(1)) + 10000 * G(&a); }
// enable_if chooses
template <class T> typename std::enable_if<std::is_signed<T>::value, T>::type G(T x) { return x - 1; }
template <class T> typename std::enable_if<std::is_unsigned<T>::value, T>::type G(T x) { return x + 1; }
template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> int H(T) { return 1; }
template <class T, std::enable_if_t<!std::is_integral_v<T>, int> = 0> int H(T) { return 2; }
long f(long a, long b) { return G(a) * 100 + G(unsigned(b)) + H(a) * 1000 + H(1.0) * 10000; }
// traits
template <class T, class U> std::common_type_t<T, U> Add(T x, U y) { return x + y; } template <bool W> using Index = std::conditional_t<W, int64_t, uint8_t>;
long f(long a, long b) { return Add(1u, -2) + Index<false>(a * 10) + Index<true>(a * 10) + std::is_same_v<Index<true>, long> + std::make_unsigned_t<int8_t>(-b); }
// class templates and their specializations
template <class T, int N = 2> struct Box { static constexpr int size = sizeof(T) * N; using Item = T; T v; T Scaled() const; };
template <class U, int M> U Box<U, M>::Scaled() const { return v * M; }
template <int N> struct Box<bool, N> { static constexpr int size = N; }; template <> struct Box<char, 1> { static constexpr int size = 77; };
template <int N> struct Fact { static constexpr long value = N * Fact<N - 1>::value; }; template <> struct Fact<0> { static constexpr long value = 1; };
template <class T> constexpr int kBits = sizeof(T) * 8; template <> constexpr int kBits<bool> = 1;
template <class T, int N> long Of(const Box<T, N>& box) { return box.v + N; }
long f(long a, long b) { Box<uint8_t, 9> box{uint8_t(a)}; typename Box<short>::Item i = 3; return Box<int>::size + Box<bool, 5>::size + Box<char, 1>::size + box.Scaled() + Fact<5>::value + kBits<int> + kBits<bool> + i + Of(box); }
// arguments bring their namespace
namespace n { struct S { long v; }; long Get(S s) { return s.v; } }
long f(long a, long b) { return Get(n::S{a}); }
// a comparison is no template
constexpr long LOW = 3, HIGH = 20;
long f(long a, long b) { return (a < b && b > 2) + 2 * (LOW < a && a > (HIGH)) + 4 * (a < HIGH ? a > (b) : 0); }
// parameter packs
template <class... T> auto Total(T... x) { return (x + ... + 0); } template <class T> T Most(T x) { return x; } template <class T, class... R> T Most(T x, R... rest) { T m = Most(rest...); return x > m ? x : m; }
template <class... T> int Count(T... x) { return sizeof...(x); }
long f(long a, long b) { return Total(a, b, 3) + 100 * Most(a, b, 7L) + 10000 * Count(a, b); }
// traits of one's own
template <class T> struct Wide : std::bool_constant<(sizeof(T) > 4)> {}; template <> struct Wide<char> : std::true_type {}; template <class T> using Whole = std::is_integral<T>;
template <class T> struct Fixed : std::false_type {}; template <class T> struct Fixed<const T> : std::true_type {}; template <auto v> struct C { static constexpr auto value = v; constexpr operator decltype(v)() const { return v; } };
long f(long a, long b) { return Wide<long>::value + 2 * Wide<int>::value + 4 * Wide<char>::value + 8 * Whole<int>::value + 16 * Fixed<int>::value + 32 * std::is_empty<int>::value + std::integral_constant<int, 64>::value + C<128>{} * a; }
// a default in braces
struct Options { long step = 4; }; long G(long x, const Options& o = {}, long k = {}) { return x * o.step + k; }
long f(long a, long b) { long t[] = {1, 2}, u = 3; return G(a) + G(a, {b}) + t[1] + u; }
// the standard names need no qualifier after using
using namespace std;
long f(long a, long b) { pair<long, long> p = make_pair(a, b); swap(p.first, p.second); return min(p.first, 3L) + get<1>(p) + numeric_limits<uint8_t>::max(); }
// statements that look like declarations
long& Same(long& x) { return x; } template <class T> void Twice(T& x) { x *= 2; } template <int N> long& Nth(long& x) { return x; } namespace n { void Inc(long& x) { x++; } } auto Adder(long& x) { return [&x](long y) { x += y; }; }
long f(long a, long b) { long c = a, d = b; Same(c) = 1; Twice<long>(a); Nth<1>(d) = 2; n::Inc(a); Adder(a)(b); Same(b) = a; (Same)(a) += c; return a * 1000 + b * 10 + d; }
// decltype keeps a reference
long& Same(long& x) { return x; }
long f(long a, long b) { decltype(Same(a)) r = a; r += 1; decltype(r) s = a; s *= 2; decltype(b) c = b; c = 0; decltype((b)) d = b; d += 1; return a * 100 + b; }
// a bare name skips a dependent base
long K() { return 1; } template <class T> struct B { long K() { return 2; } long L() { return 3; } }; template <class T> struct D : B<T> { long G() { return K() * 10 + this->L(); } };
long f(long a, long b) { return D<int>().G(); }
// char is a type of its own
long G(char) { return 1; } long G(int) { return 2; }
long f(long a, long b) { return G(int8_t(1)) * 10 + G('a'); }
// a declared name in brackets
const int k = 2;
long f(long a, long b) { int (k) = 5; return a * k; }
// a method outside its class renames a template parameter
const long N = 100; template <int N> struct Tile { long Rows(long a); long Cols(long a); };
template <int M> long Tile<M>::Rows(long a) { return a * N + M; } template <int N> long Tile<N>::Cols(long a) { return a * N; }
long f(long a, long b) { Tile<4> t; return t.Rows(a) + t.Cols(b); }
