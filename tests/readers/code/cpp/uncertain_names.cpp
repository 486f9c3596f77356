// an expression rules a template out
template <class T> auto G(T x, int) -> decltype(x.size(), 0) { return 1; } template <class T> int G(T, long) { return 2; }
long f(long a, long b) { return G(a, 0); }
// a member type rules a template out
template <class T> typename T::type G(T, int) { return 1; } template <class T> int G(T, long) { return 2; } template <class T, class = typename T::type> int H(T, int) { return 1; } template <class T> int H(T, long) { return 2; }
long f(long a, long b) { return a ? G(a, 0) : H(a, 0); }
// void_t detects a member
template <class T, class = void> struct Has { static constexpr int v = 1; }; template <class T> struct Has<T, std::void_t<decltype(T::k)>> { static constexpr int v = 2; }; struct S { static constexpr int k = 1; };
long f(long a, long b) { return Has<S>::v; }
// a concept chooses a function
template <std::integral T> int G(T) { return 1; } int G(double) { return 2; }
long f(long a, long b) { return G(a); }
// a concept chooses a class
template <class T> struct S { static constexpr int v = 1; }; template <std::integral T> struct S<T> { static constexpr int v = 2; }; template <class T> struct R { static constexpr int v = 1; }; template <class T> requires (sizeof(T) > 4) struct R<T> { static constexpr int v = 2; };
long f(long a, long b) { return a ? S<long>::v : R<int>::v; }
// a specialization with a pack
template <class T> struct N { static constexpr int v = 1; }; template <class... T> struct N<std::tuple<T...>> { static constexpr int v = 2; };
long f(long a, long b) { return N<std::tuple<int, int>>::v; }
// a list deduces
template <class T> int G(std::initializer_list<T>) { return 1; } int G(double) { return 2; }
long f(long a, long b) { return G({a}); }
// a literal is an array
template <size_t N> int G(const char (&)[N]) { return N; } int G(const std::string&) { return 0; }
long f(long a, long b) { return G("abc"); }
// the library has a better max
using namespace std; int G(long x, long y) { return x; }
long f(long a, long b) { return max(a, b) + G(a, b); }
// a using brings the library in
namespace n { using std::max; int max(int, int) { return -1; } long G(long x, long y) { return max(x, y); } }
long f(long a, long b) { return n::G(a, b); }
// a constant is an lvalue
template <class T> int Kind(T&&) { return std::is_same_v<T, int>; } int G(const int&) { return 1; } int G(int&&) { return 2; }
long f(long a, long b) { const int k = 1; return a ? Kind(k) : G(k); }
// decltype keeps const
template <class T> struct S { static constexpr int v = 1; }; template <> struct S<int> { static constexpr int v = 2; };
long f(long a, long b) { const int k = 1; using K = decltype(k); return a ? S<decltype(k)>::v : std::is_same_v<K, int>; }
// two lambdas are two types
template <class T, class U> int Same(T, U) { return std::is_same_v<T, U>; }
long f(long a, long b) { return Same([] {}, [] {}); }
// a conversion operator chooses
struct S { operator int() const { return 1; } }; int G(int) { return 1; } int G(double) { return 2; }
long f(long a, long b) { return G(S{}); }
// a template as a parameter
template <class T> struct Box {}; template <class T> struct S { static constexpr int v = 1; }; template <template <class> class C, class T> struct S<C<T>> { static constexpr int v = 2; };
long f(long a, long b) { return S<Box<int>>::v; }
// an alias swaps its arguments
template <int M, int N> struct P {}; template <int M, int N> using Q = P<N, M>; template <int M, int N> int G(Q<M, N>) { return M; } int G(...) { return 0; }
long f(long a, long b) { return G(P<1, 2>{}); }
// attributes move fields
struct [[gnu::packed]] S{char c; int i;}; struct [[gnu::aligned(64)]] R{char c;};
long f(long a,long b){ return a ? sizeof(S) : sizeof(R); }
// a typedef moves a field
typedef int A __attribute__((aligned(16))); struct S{ char c; A x; };
long f(long a,long b){ return sizeof(S); }
// an empty field has no size
struct E{}; struct S{ [[no_unique_address]] E e; int i;};
long f(long a,long b){ return sizeof(S); }
// NULL is a number too
int G(long){return 1;} int G(long*){return 2;}
long f(long a,long b){ return G(NULL); }
// a pointer chooses an overload
long G(int){return 1;} long G(long){return 2;} long A(long(*g)(int),long x){return g(x);}
long f(long a,long b){ long(*p)(int)=G; return a?p(a):A(G,b); }
// a pointer deduces a template
template<class T> long G(T x){return x;} 
long f(long a,long b){ long(*p)(char)=G; return p(a*100); }
// a reference qualifier chooses
struct S{ int g()&{return 1;} int g()const&&{return 2;} };
long f(long a,long b){ return S().g(); }
// a pair is no tuple
long f(long a,long b){ return std::is_same_v<std::pair<int,int>,std::tuple<int,int>> + 2*std::is_same_v<std::vector<int>,std::initializer_list<int>>; }
// a plain reference takes no temporary
long Value() { return 1; } template <class T> int G(T&) { return 1; } int G(...) { return 2; } enum E { e };
long f(long a, long b) { return a ? G(Value()) : G(e); }
// a plain reference takes a literal
template <class T> int G(T&) { return 1; } int G(bool) { return 2; } template <class T> int H(const T&) { return std::is_pointer_v<T>; }
long f(long a, long b) { return a ? G("s") : H("s") + H(nullptr); }
// an explicit conversion is passed over
struct S{ explicit operator bool()const{return true;} operator int()const{return 0;} };
long f(long a,long b){ S s; bool x=s; return x; }
// a union in a block hides a constant
const int k = 2;
long f(long a, long b) { union { int k; float z; }; k = 5; return a * k; }
// a union in a class hides a constant
const int k = 2; struct C { union { int k; float z; }; long G(long a) { k = 5; return a * k; } };
long f(long a, long b) { return C().G(a); }
