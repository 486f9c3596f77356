// a literal prefers bool to a string
int G(bool) { return 1; } int G(const std::string&) { return 2; } int H(const char*) { return 1; } int H(std::string) { return 2; } int H(bool) { return 3; } std::string Name() { return "nz"; }
long f(long a, long b) { std::string s = "nz"; const char* p = "nz"; return G("nz") + 10 * G(s) + 100 * G(Name()) + 1000 * H(p) + 10000 * H(s) + 100000 * G(p) + 1000000 * H("x"); }
// long long is a type of its own
int G(long) { return 1; } int G(long long) { return 2; } int G(unsigned long) { return 3; } int G(unsigned long long) { return 4; }
long f(long a, long b) { return G(a) + 10 * G(1LL) + 100 * G(a + 1LL) + 1000 * G(1UL + 1LL) + 10000 * G(sizeof(a)) + 100000 * G(int64_t(1)) + 1000000 * G(LLONG_MAX) + 10000000 * std::is_same_v<int64_t, long long>; }
// characters promote
int G(int) { return 1; } int G(unsigned) { return 2; } int G(wchar_t) { return 3; } int G(signed char) { return 4; } int G(unsigned short) { return 5; }
long f(long a, long b) { return G('a') + 10 * G(char32_t(1)) + 100 * G(wchar_t(1)) + 1000 * G(int8_t(1)) + 10000 * G(char16_t(1)) + 100000 * G(true); }
// references by const and by category
struct S { long v; }; int G(S&) { return 1; } int G(const S&) { return 2; } int G(S&&) { return 3; } int H(long&) { return 1; } int H(const long&) { return 2; } int K(const long&) { return 1; } int K(long&&) { return 2; }
long f(long a, long b) { S s{1}; const S c{2}; const long k = 1; return G(s) + 10 * G(c) + 100 * G(S{3}) + 1000 * G(std::move(s)) + 10000 * H(a) + 100000 * H(k) + 1000000 * H(a + 1) + 10000000 * K(a) + 100000000 * K(a + 1); }
// a reference to const binds a converted value
int G(int&) { return 1; } int G(const double&) { return 2; } int H(const int&) { return 1; } int H(int&&) { return 2; }
long f(long a, long b) { const int k = 1; return G(a) + 10 * G(k) + 100 * G(3) + 1000 * H(a); }
// pointers
struct B {}; struct M : B {}; struct D : M {}; int G(B*) { return 1; } int G(M*) { return 2; } int G(void*) { return 3; } int G(bool) { return 4; } int H(const long*) { return 1; } int H(long*) { return 2; } int K(const B&) { return 1; } int K(const M&) { return 2; }
long f(long a, long b) { D d; B e; const long t[2] = {1, 2}; long u[2] = {1, 2}; return G(&d) + 10 * G(&e) + 100 * G(&a) + 1000 * H(t) + 10000 * H(u) + 100000 * K(d) + 1000000 * G(a); }
// enums promote
enum P { p }; enum Q : uint8_t { q }; enum class R { r }; int G(int) { return 1; } int G(uint8_t) { return 2; } int G(long) { return 3; } int G(R) { return 4; }
long f(long a, long b) { return G(p) + 10 * G(q) + 100 * G(R::r) + 1000 * std::is_signed_v<std::underlying_type_t<P>> + 10000 * std::is_signed_v<std::underlying_type_t<R>>; }
// a constructor converts last
struct W { W(long x) : v(x) {} long v; }; struct X { explicit X(long) {} }; struct Y { long v; }; int G(W) { return 1; } int G(double) { return 2; } int H(W) { return 1; } int H(X) { return 2; } int H(Y) { return 3; } int K(W) { return 1; } int K(...) { return 2; }
long f(long a, long b) { return G(a) + 10 * H(a) + 100 * K(a) + 1000 * G(W(1)); }
// forwarding references
template <class T> int Kind(T&&) { return std::is_same_v<T, long> + 2 * std::is_same_v<T, long&> + 4 * std::is_same_v<T, const long&>; } template <class T> long Copy(T&& x) { T y = x; y += 1; return x; }
template <class T> int Plain(T&&) { return std::is_integral_v<T> + 2 * std::is_integral_v<std::remove_reference_t<T>> + 4 * std::is_same_v<std::decay_t<T>, long>; }
long f(long a, long b) { const long& r = b; return Kind(a) + 10 * Kind(a + 1) + 100 * Kind(r) + 1000 * Plain(a) + 10000 * Copy(b) + 1000000 * Copy(a + 0); }
// a forwarding reference beats a reference to const
struct S { long v; }; int G(const S&) { return 1; } template <class T> int G(T&&) { return 2; } int H(S&) { return 1; } int H(S&&) { return 2; } template <class T> int Pass(T&& x) { return H(std::forward<T>(x)) + 10 * H(x); }
long f(long a, long b) { S s{1}; const S c{1}; return G(s) + 10 * G(c) + 100 * G(S{1}) + 1000 * Pass(s) + 100000 * Pass(S{1}); }
// const in a template argument
template <class T> struct Size { static constexpr int v = 1; }; template <> struct Size<float> { static constexpr int v = 2; }; template <class T> struct Size<const T> { static constexpr int v = 3; }; template <class T> struct Size<T*> { static constexpr int v = 4 + Size<T>::v; }; template <class T> struct Size<T&> { static constexpr int v = 9; };
using C = const float; template <class T> int Of(T&) { return Size<T>::v; } template <class T> int At(T*) { return Size<T>::v; } template <class T> int Fixed(const T*) { return Size<T>::v; }
long f(long a, long b) { const float k = 1, t[1] = {1}; float x = 1; return Size<C>::v + 10 * Of(k) + 100 * Of(x) + 1000 * At(t) + 10000 * Fixed(t) + 100000 * Size<const float*>::v + 1000000 * Size<float&>::v + 10000000 * Size<std::remove_const_t<C>>::v + 100000000 * Size<decltype(x)>::v; }
// the more specialized template wins
template <class T> struct Box { T v; }; template <class T> int G(T) { return 1; } template <class T> int G(Box<T>) { return 2; } template <class T> int G(Box<T*>) { return 3; } template <class T, class U> int H(T, U) { return 1; } template <class T> int H(T, T) { return 2; } template <class T> int H(T, int) { return 3; }
template <class T> int K(T&) { return 1; } template <class T> int K(const T&) { return 2; } template <class T> int L(T*) { return 1; } template <class T> int L(const T*) { return 2; }
long f(long a, long b) { const long t[1] = {1}; return G(a) + 10 * G(Box<int>{1}) + 100 * G(Box<long*>{&a}) + 1000 * H(a, b) + 10000 * H(a, 1) + 100000 * H(a, 1.0) + 1000000 * K(a) + 10000000 * K(t[0]) + 100000000 * L(t) + 1000000000L * L(&a); }
// deduction through a base
template <class T, int N> struct Base {}; template <int M, class U> struct Leaf : Base<short, M * 2> {}; template <class T, int N> int G(const Base<T, N>&) { return sizeof(T) * 100 + N; }
long f(long a, long b) { return G(Leaf<3, long>{}); }
// a specialization takes the defaults
template <class T, int N = 2> struct B { static constexpr int v = 1; }; template <> struct B<int> { static constexpr int v = 2; }; template <class T> struct B<T*> { static constexpr int v = 3; }; template <class T> struct B<const T*> { static constexpr int v = 4; };
long f(long a, long b) { return B<int>::v + 10 * B<int, 5>::v + 100 * B<int*>::v + 1000 * B<int*, 3>::v + 10000 * B<const int*>::v; }
// a member of one instance
template <class T> struct B { static const int v; }; template <class T> const int B<T>::v = 1; template <> const int B<short>::v = 2;
long f(long a, long b) { return B<int>::v + 10 * B<short>::v; }
// a specialization belongs to one template
template <class T> int G(T) { return 1; } template <> int G(long*) { return 2; } template <class T> int G(T*) { return 3; } template <class T> T Unit() { return 1; } template <> short Unit() { return 2; }
long f(long a, long b) { return G(&a) + 10 * Unit<int>() + 100 * Unit<short>(); }
// the type of a value argument
template <auto V> struct C { static constexpr int size = sizeof(V); }; template <auto V> long Less() { return V - 2; }
long f(long a, long b) { return C<1>::size + 10 * C<1L>::size + 100 * (Less<1>() + Less<1u>()); }
// a using directive does not hide
namespace n { constexpr int k = 1; int G(long) { return 1; } } namespace m { constexpr int k = 2; int G(int) { return 2; } int F() { using namespace n; return k * 10 + G(1L); } } namespace o { namespace i { constexpr int j = 3; } using namespace i; int G(int) { return 4; } using namespace n; } constexpr int j = 5;
long f(long a, long b) { return m::F() + 100 * o::G(1L) + 1000 * o::j + 10000 * j; }
// what is declared later is not seen
namespace cfg { constexpr int k = 1; } constexpr int j = 1; namespace n { int G(int) { return 1; } } using n::G; namespace n { int G(long) { return 2; } }
namespace m { int F() { return cfg::k * 10 + j; } namespace cfg { constexpr int k = 2; } namespace i { constexpr int j = 2; } using namespace i; }
long f(long a, long b) { return m::F() + 100 * G(a); }
// a template finds later functions by their arguments
template <class T> int G(T) { return 1; } template <class T> int Call(T x) { return G(x); } namespace n { struct S {}; int G(S) { return 2; } int G(S*) { return 3; } } int G(long) { return 4; }
long f(long a, long b) { n::S s; return Call(s) + 10 * Call(&s) + 100 * Call(a); }
// methods hide and are brought back
struct B { int G(long) { return 1; } int H(long) { return 1; } int H(int) { return 3; } }; struct D : B { int G(int) { return 2; } using B::H; int H(int) { return 2; } int K(int) const { return 1; } int K(long) { return 2; } };
long f(long a, long b) { D d; const D c; return d.G(a) + 10 * d.H(a) + 100 * d.H(1) + 1000 * c.K(a) + 10000 * d.K(a); }
// auto makes a template
int G(auto) { return 1; } int G(int) { return 2; } int H(int, int) { return 1; } template <class... T> int H(T...) { return 2; }
long f(long a, long b) { return G(a) + 10 * G(1) + 100 * H(1, 2) + 1000 * H(a, b); }
// tags choose
int G(long, std::true_type) { return 1; } int G(long, std::false_type) { return 2; } template <int N> struct Rank : Rank<N - 1> {}; template <> struct Rank<0> {}; int H(Rank<0>) { return 1; } int H(Rank<2>) { return 2; }
long f(long a, long b) { return G(a, std::is_integral<long>{}) + 10 * G(a, std::false_type{}) + 100 * H(Rank<3>{}) + 1000 * H(Rank<1>{}); }
// a lambda does not see a later local
constexpr long k = 1;
long f(long a,long b){ auto g=[]{return k;}; long k=5; return g()*10+k; }
// a local alias does not see a later local
constexpr int N = 1;
long f(long a,long b){ using A = char[N]; constexpr int N = 5; return sizeof(A)*10+N; }
// a local enum does not see a later local
constexpr int N = 1;
long f(long a,long b){ enum { E = N }; constexpr int N = 5; return E*10+N; }
// brackets turn off the lookup by arguments
namespace n{ struct S{}; int G(S){return 1;} } template<class T> int G(T){return 2;}
long f(long a,long b){ return (G)(n::S{})*10+G(n::S{}); }
// a template name is looked up by arguments
namespace n{ struct S{}; template<int N> int G(S){return 1;} } template<int N,class T> int G(T){return 2;}
long f(long a,long b){ return G<1>(n::S{}); }
// an implicit conversion skips explicit constructors
struct S{ explicit S(long):v(1){} S(double):v(2){} int v; }; int G(S s){return s.v;}
long f(long a,long b){ S s = a; S t(a); return s.v*100+t.v*10+G(a); }
// braces skip a list that they do not fit
struct S{ S(std::initializer_list<int>):v(1){} S(const char*, int):v(2){} S(long,long):v(3){} int v; };
long f(long a,long b){ S s{"x",1}; S t(a,b); return s.v*10+t.v; }
// auto keeps const
struct S{ int g(){return 1;} int g()const{return 2;} };
long f(long a,long b){ const S c; auto x=c; auto& y=c; auto&& z=c; const auto* p=&x; auto* q=&c; auto r=&c; return x.g()+10*y.g()+100*z.g()+1000*p->g()+10000*q->g()+100000*r->g(); }
// an alias keeps const
struct S{ int g(){return 1;} int g()const{return 2;} }; using C=const S; template<class T> int K(){ T x{}; return x.g(); } const S Mk(){return {};}
long f(long a,long b){ C c{}; return c.g()+10*K<const S>(); }
// a result type stands outside the class
using T=long; struct S{ using T=char; T g(long); long h(long); }; S::T S::g(long x){return x;} T S::h(long x){return x;}
long f(long a,long b){ return S().h(a*100); }
// a base depends on an outer template
constexpr int k=1; template<class U> struct B{ static constexpr int k=2; }; template<class U> struct O{ using A=B<U>; struct D:A{ long g(){return k;} }; struct E:B<U>{ long g(){return k;} }; };
long f(long a,long b){ return O<int>::D().g()*10+O<int>::E().g(); }
// a project has its own int32_t
namespace n{ using int32_t = long; typedef char uint8_t; long g(long x){ int32_t y=x<<33; uint8_t z=200; return y+z; } }
long f(long a,long b){ return n::g(a); }
// a method of one instance
template<class T> struct B{ long g(){return 1;} }; template<> long B<char>::g(){return 2;}
long f(long a,long b){ return B<char>().g(); }
// arrays and pointers specialize apart
template<class T> struct S{ static constexpr int v=1; }; template<class T,size_t N> struct S<T[N]>{ static constexpr int v=N; }; template<class T> struct S<T*>{ static constexpr int v=9; };
long f(long a,long b){ return S<int[3]>::v+10*S<int*>::v+100*S<const char*>::v; }
// a result and a pack keep const
struct S { int G() { return 1; } int G() const { return 2; } }; const S Make() { return {}; } int H(long&) { return 1; } int H(const long&) { return 2; } template <class... T> int Pass(const T&... x) { return H(x...); }
long f(long a, long b) { return Make().G() * 10 + Pass(a); }
// two classes share their last names
namespace v1{ namespace d{ struct T{ static const int k; }; } } namespace v2{ namespace d{ struct T{ static const int k; }; } } const int v1::d::T::k=1; const int v2::d::T::k=2;
long f(long a,long b){ return v2::d::T::k*10+v1::d::T::k; }
// c_str gives a pointer
int G(const char*){return 1;} int G(const std::string&){return 2;}
long f(long a,long b){ std::string s="x"; return G(s.c_str()); }
// a choice between a string and a literal is a string
int G(const char*){return 1;} int G(const std::string&){return 2;}
long f(long a,long b){ std::string s="x"; return G(false?s:"y"); }
// a method's template takes a value
struct S { long n; template <int K> long Add(long x) { return n += K * x; } };
long f(long a, long b) { S s{a}, *p = &s; s.Add<2>(b); long r = p->Add<1 + 2>(b); return r + (s.n < 64 && a > (b)); }
