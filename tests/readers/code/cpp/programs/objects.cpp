// references alias
void Add(long& x, const long& y) { x += y; x += y; } long& Larger(long& x, long& y) { return x > y ? x : y; }
long f(long a, long b) { long& r = a; Add(r, a); Larger(a, b) += 1000; const int& t = b; b = 0; return a + t; }
// pointers
void Set(long* out, long v) { if (out != nullptr) *out = v; }
long f(long a, long b) { long x = 0, y = 0; long* p = a > b ? &x : &y; Set(p, 5); Set(nullptr, 6); long** q = &p; **q += 1; return x * 10 + y + (p == &x) * 100 + !p; }
// arrays
long Sum(const int* v, int n) { long s = 0; for (int i = 0; i < n; i++) s += v[i]; return s; } template <class T, size_t N> size_t Length(T (&)[N]) { return N; }
long f(long a, long b) { int t[9] = {1, 2, 3}; t[a % 9] += 10; int m[2][2] = {1, 2, 3, 4}, n[][2] = {{5, 6}, {7}}; int* p = t + 1; p++; return Sum(t, b) + m[a % 2][b % 2] * 100 + n[1][0] + n[1][1] + *p + p[-1] + (p - t) + Length(t) + *(&t[1] + 1); }
// structs are copied
struct In { long v[2]; }; struct S { long x = 1, y = x + 1; In in; }; S Changed(S s) { s.x = 9; s.in.v[0] = 9; return s; }
long f(long a, long b) { S s{a}; S t = s; t.y = b; S u = Changed(t); t = s; s.in.v[1] = 4; S d{.y = 5}; return s.y + 100 * t.y + 10000 * u.y + t.in.v[1] + u.in.v[0] + d.x + d.y; }
// constructors
struct S { long x, y = 5; S() : S(1, 2) {} explicit S(long v) : x(v) { y += x; } S(long p, long q); }; S::S(long p, long q) : y{q}, x(p) {}
long f(long a, long b) { S s, t(a), u{a, b}; S v = {b, a}; auto w = S(b); return s.y + t.y * 10 + u.y * 1000 + v.x + w.y; }
// an argument converts by a constructor
struct M { long v; M(long x) : v(x * 2) {} operator long() const { return v + 1; } }; long G(const M& m) { return m.v; }
long f(long a, long b) { M m = b; long back = m; return G(a) + back * 100 + (m + 1); }
// a copy constructor runs
struct C { int n = 0; C() = default; C(const C& o) : n(o.n + 1) {} }; struct H { C c; };
long f(long a, long b) { C x; C y = x; H h; H i = h; C z = C(); return y.n + 10 * i.c.n + 100 * z.n; }
// inheritance
struct B { long v; B(long x) : v(x) {} long Plain() const { return 1; } virtual long Kind() const { return 1; } long Both() const { return Kind() * 10 + Plain(); } static constexpr int k = 3; virtual ~B() = default; };
struct D : B { long v = 7; D(long x) : B(x + 1) {} long Plain() const { return 2; } long Kind() const override { return 1 + B::Kind(); } }; struct E : D { using D::D; };
long f(long a, long b) { D d(a); const B& r = d; B sliced = d; E e(b); B* p = a > 5 ? &d : &sliced; return r.Both() + 100 * sliced.Kind() + 1000 * r.v + d.v + d.Plain() + p->Kind() + D::k + e.B::v + static_cast<const D&>(r).v; }
// methods chain
class P { public: P& X(long v) { x_ = v; return *this; } P* Y(long v) { this->y_ = v; return this; } long Get() const { return x_ * 10 + y_; } long Get() { return -x_; } static long Z() { return z; } static const long z; private: long x_{}, y_{}; }; const long P::z = 4;
long f(long a, long b) { P p; p.X(a).Y(b)->X(a + 1); const P& c = p; return c.Get() * 100 + p.Get() + P::Z() + p.z; }
// operators
struct V { long x, y; V operator+(const V& o) const { return {x + o.x, y + o.y}; } V& operator*=(long k) { x *= k; y *= k; return *this; } long operator[](int i) const { return i ? y : x; } long operator()(long k) const { return x * k; } friend bool operator==(V p, V q) { return p.x == q.x; } };
V operator-(V v) { return V{-v.x, -v.y}; } enum class F { a = 1, b = 2 }; F operator|(F p, F q) { return F(int(p) | int(q)); }
long f(long a, long b) { V v = V{a, b} + V{1, 1}; v *= 2; return (-v)[1] + v(3) + (v == V{4, 0}) + int(F::a | F::b); }
// a destructor runs on every way out
struct Guard { long& n; Guard(long& x) : n(x) {} ~Guard() { n += 100; } }; void G(long& n) { Guard g(n); if (n > 5) return; n = 0; }
long f(long a, long b) { G(a); { Guard g{b}; b *= 2; } return a * 1000 + b; }
// pairs and tuples
std::pair<int, uint8_t> Two(long x) { if (x > 30) return {0, 0}; return std::make_pair(x, x * 10); } std::tuple<long, long, bool> Three(long x) { return {x, x + 1, x > 3}; }
long f(long a, long b) { auto [p, q] = Two(a); auto t = Three(b); long x, y; std::tie(x, y, std::ignore) = t; std::tie(x, y) = std::make_pair(y, x); auto& [r, s, u] = t; r = 50; std::swap(a, b); return p + q + x * 1000 + y + std::get<0>(t) + u + Two(b).second + a; }
// std::array
constexpr std::array<uint32_t, 4> kSizes = {{16, 32, 64, 128}}; constexpr std::array kMore{1, 2, 3};
long f(long a, long b) { std::array<long, 3> t{}; auto u = t; u.fill(b); t[1] = a; for (auto& x : u) x++; for (auto s : kSizes) if (s > a * 2) return s + t.at(1) + u.back() + t.front() + u.size() + kMore[2]; return 0; }
// std::vector
long Product(const std::vector<int64_t>& v) { long p = 1; for (size_t i = 0; i < v.size(); ++i) p *= v[i]; return p; }
long f(long a, long b) { std::vector<int64_t> v = {a, b}; if (a > 3) v.push_back(2); std::vector<int> w(3, 7), none; for (int k : {1, 2}) w[k] += k; return Product(v) + std::accumulate(v.begin(), v.end(), 1L, std::multiplies<long>()) + std::accumulate(w.begin(), w.end(), 0) + none.empty() + v.back() + Product({2, 3}); }
// constant tables
enum class T { a, b, c }; const std::map<T, int> kSize = {{T::a, 2}, {T::b, 4}}; static const std::set<long> kOdd{1, 3, 5}; struct Row { long limit, tile; }; constexpr Row kRows[] = {{4, 1}, {20, 2}, {99, 3}};
long f(long a, long b) { T t = T(a % 3); auto it = kSize.find(t); long r = it == kSize.end() ? 0 : it->second; if (kSize.count(t)) r += kSize.at(t); for (const auto& [limit, tile] : kRows) if (a < limit) return r + tile * 100 + kOdd.count(b); return 0; }
// strings
long Size(const std::string& name) { return name == "half" ? 2 : name.empty() ? 0 : 4; }
long f(long a, long b) { const char* name = a > 3 ? "half" : "fl" "oat"; return Size(name) + 10 * (strcmp(name, "float") == 0); }
// a struct in the style of C
typedef struct { unsigned n; struct { int x, y; } at; } Plan; typedef struct Node { int v; struct Node* next; } Node; static void Fill(Plan* p, int v) { p->n = v; (*p).at.y = v + 1; }
long f(long a, long b) { Plan p = {0}; Fill(&p, a); Node last = {1, NULL}, first = {2, &last}; int s = 0; for (Node* n = &first; n; n = n->next) s += n->v; return p.n + p.at.x + p.at.y + s; }
// nested classes
struct O { struct I { long v = 2; }; enum Kind { one = 1 }; I i; I many[2]; mutable long seen = 0; long Look() const { return ++seen; } };
long f(long a, long b) { const O o{}; O::I i; o.Look(); return o.Look() + o.i.v + o.many[1].v + i.v + O::one; }
// max gives a reference
long f(long a, long b) { const long& larger = std::max(a, b); a = 100; return larger; }
// braces prefer a list
struct S { long v; S(long x) : v(x) {} S(std::initializer_list<long> list) : v(list.size()) {} };
long f(long a, long b) { S x{a}, y(a); return x.v * 100 + y.v; }
// an object is read before it is assigned
struct S { long x, y; };
long f(long a, long b) { S s{a, b}; s = {s.y, s.x}; long t[4] = {}; for (long i = 0; i < a * 20; i++) t[1] += b; return s.x * 100 + s.y + t[1]; }
// a base calls its derived class
template <class D> struct B { long Run() { return static_cast<D*>(this)->Own() + 1; } }; struct D : B<D> { long v = 5; long Own() { return v; } };
long f(long a, long b) { D d; d.v = a; return d.Run(); }
