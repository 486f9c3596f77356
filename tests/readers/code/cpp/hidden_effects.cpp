// start-up: an assignment
int g=1; int h=(g=5);
long f(long a,long b){return g+a;}
// start-up: a constructor
int g=1; struct R{R(){g=4;}}; R r;
long f(long a,long b){return g+a;}
// start-up: an attribute
int g=1; __attribute__((constructor)) void init(){g=2;}
long f(long a,long b){return g;}
// start-up: a static member
int g=1; struct R{static int x;}; int R::x=++g;
long f(long a,long b){return g;}
// start-up: an inline member
int g=1; struct R{static inline int x=++g;};
long f(long a,long b){return g;}
// start-up: a constant's initializer
int g=1; namespace n{ const int h=++g; }
long f(long a,long b){int t=n::h; return g;}
// start-up: a call
struct C{int n=1;} c; int u(){c.n=3;return 0;} static int d=u();
long f(long a,long b){return c.n;}
// start-up: through a pointer
int g=1; int*const p=&g; int z=(*p=4);
long f(long a,long b){return *p;}
// start-up: a later reader
int g=1; int k=(g=9); const int h=g+1;
long f(long a,long b){return h;}
// destructor: a parameter
int g=1; struct D{~D(){g++;}}; void u(D d){}
long f(long a,long b){D d; u(d); return g;}
// destructor: a capture
int g=1; struct D{~D(){g++;}};
long f(long a,long b){ {D d; auto l=[d]{};} return g;}
// destructor: a condition
int g=1; struct D{~D(){g++;} operator bool()const{return true;}};
long f(long a,long b){ if(D d{}){} return g;}
// destructor: before a condition
int g=1; struct D{~D(){g++;}};
long f(long a,long b){ if(D d; a>1){a=g;} return a;}
// destructor: a loop's variable
int g=1; struct D{~D(){g++;}};
long f(long a,long b){ D t[2]; for(D d: t){} return g;}
// destructor: a pair
int g=1; struct D{~D(){g++;}};
long f(long a,long b){ {std::pair<D,int> p;} return g;}
// destructor: a vector
int g=1; struct D{~D(){g++;}};
long f(long a,long b){ {std::vector<D> p(2);} return g;}
// destructor: a static
int g=1; struct D{~D(){g++;}};
long f(long a,long b){ {static D d;} return g;}
// destructor: a conversion
int g=1; struct D{D(int){} ~D(){g++;}}; void u(const D& d){}
long f(long a,long b){ u(3); return g;}
// destructor: a reference
int g=1; struct D{~D(){g++;}};
long f(long a,long b){ {const D& d={};} return g;}
// destructor: delete
int g=1; struct S{~S(){g=2;}};
long f(long a,long b){S*p=new S; g=1; delete p; return g;}
// destructor: a virtual call
int g=0; struct B{virtual int v(){return 1;} ~B(){g=v();}}; struct D:B{int v(){return 2;}};
long f(long a,long b){{D d;} return g;}
// destructor: in another file
struct D{int*p; ~D();};
long f(long a,long b){int x=1; {D d{&x};} return x;}
/* elsewhere */ D::~D(){*p=2;}
// copy: a returned global
int g=1; struct S{S(const S&){g++;} S(){}}; S s; S u(){return s;}
long f(long a,long b){g=1; S t=u(); return g;}
// copy: a returned reference
struct S{int n=0; S(const S&o):n(o.n+1){} S(){}}; S u(S& s){return s;}
long f(long a,long b){S s; S t=u(s); return t.n;}
// copy: a returned parameter
struct S{int n=0; S(const S&o):n(o.n+1){} S(){}}; S u(S s){return s;}
long f(long a,long b){S s; S t=u(s); return t.n;}
// copy: an array
struct S{int n=0; S(const S&o):n(o.n+1){} S(){}};
long f(long a,long b){std::array<S,2> s; auto t=s; return t[0].n;}
// copy: an array in a struct
struct S{int n=0; S(const S&o):n(o.n+1){} S(){}}; struct T{S s[2];};
long f(long a,long b){T s; T t=s; return t.s[0].n;}
// copy: left out
struct S{int n=0; int*p=&n;}; S u(){return S();}
long f(long a,long b){S s=S(); s.n=4; return *s.p;}
// copy: by a template
struct S{int n=1; S(){} template<class T> S(T&){n=2;}};
long f(long a,long b){S s; S t(s); return t.n;}
// copy: another operator=
struct B{long n=1; B& operator=(long){n=9;return *this;}};
long f(long a,long b){B d,e; e.n=4; d=e; return d.n;}
// move: a vector
long f(long a,long b){std::vector<long> v{1,2}; auto w=std::move(v); return v.size();}
// move: a constructor
struct S{int n=1; S(){} S(const S&){n=2;} S(S&&){n=3;}};
long f(long a,long b){S s; S t=std::move(s); return t.n;}
// move: an overload
int u(int&){return 1;} int u(int&&){return 2;}
long f(long a,long b){int x=0; return u(std::move(x))*100+u(x)*10+u(3);}
// constructor: a vector's elements
int g=1; struct S{S(){g=2;}};
long f(long a,long b){std::vector<S> v(2); return g;}
// constructor: a base keeps this
struct B{virtual int v(){return 1;} B*p; B(){p=this;}}; struct D:B{int v(){return 2;}};
long f(long a,long b){D d; return d.p->v();}
// static: a constant array
long u(long a){static const long c[1]={a}; return c[0];}
long f(long a,long b){u(1); return u(a);}
// static: a constant
long u(long a){static const long c=a; return c;}
long f(long a,long b){u(1); return u(2);}
// static: an initializer with an effect
int g=0; int n(){return ++g;} long u(){static int c=n(); return 0;}
long f(long a,long b){u();u(); return g;}
// static: a pointer
int g=0; long u(){static int* p=&g; return ++*p;}
long f(long a,long b){u();u(); return g;}
// static: its address
int* u(){static int c=0; return &c;}
long f(long a,long b){int*p=u(); *p=1; *u()=2; return *p;}
// static: recursion
long u(int d){static int c; c=d; if(d) u(d-1); return c;}
long f(long a,long b){return u(2);}
// extern in a block
int g=1;
long f(long a,long b){int g=2; {extern int g; return g;}}
// handed over: a mutable field
struct S{mutable int n=0; void u()const;};
long f(long a,long b){S s; s.u(); return s.n;}
/* elsewhere */ void S::u()const{n=2;}
// handed over: a static member
struct S{static inline int n=0; void u();};
long f(long a,long b){S s; s.u(); return S::n;}
/* elsewhere */ void S::u(){n=2;}
// handed over: a function object
int g=1; void u(){g=2;} void v(void(*p)()); struct C{void operator()(){g=3;}}; void w(C);
long f(long a,long b){std::vector<int> t{1}; struct K{void operator()(int){g=3;}}; std::for_each(t.begin(),t.end(),K()); return g;}
// handed over: a virtual method
int g=1; struct B{virtual void m(){g=2;}}; void w(B&);
long f(long a,long b){B x; w(x); return g;}
/* elsewhere */ void w(B&x){x.m();}
// a range with its own begin
struct R{int t[2]={1,2}; int n=0; int*begin(){n++;return t;} int*end(){return t+2;}};
long f(long a,long b){R r; for(int x:r){} return r.n;}
// a list changes what it holds
long u(long p,long q){return p*10+q;}
long f(long a,long b){long x=1; long t[2]={x,++x}; return t[0]*10+t[1];}
// loop: an addition after a wrap
long f(long a,long b){long s=0; for(long i=0;i<a;i++){ s+=i; s=(unsigned char)s; s+=300;} return s;}
// loop: a start outside the width
long f(long a,long b){long s=1000; for(long i=0;i<a;i++){ s=(unsigned char)(s+1);} return s;}
// loop: a pointer that moves
long f(long a,long b){long x=0,y=0; long*p=&x; for(long i=0;i<a;i++){ *p+=1; p=&y;} return y;}
// loop: a pointer that moves late
long f(long a,long b){long x=0,y=0; long*p=&x,*q=&x,*r=&x,*s=&x; for(long i=0;i*i<a*a*a;i++){ *p+=1; p=q;q=r;r=s;s=&y;} return y;}
// a reference to max
long u(const long&p,long&q){q=9; return p;}
long f(long a,long b){long x=1,y=2; return u(std::max(x,y),y);}
// a reference to clamp
long f(long a,long b){long x=1,y=2,z=3; const long& r=std::clamp(x,y,z); y=5; return r;}
// a bit of a vector
long f(long a,long b){std::vector<bool> v(3); auto r=v[0]; r=true; return v[0];}
// string: an index
long f(long a,long b){std::string s="a"; s[0]='b'; return s=="a";}
// string: at
long f(long a,long b){std::string s="a"; s.at(0)='b'; return s=="a";}
// string: a loop
long f(long a,long b){std::string s="a"; for(auto&c:s) c='b'; return s=="a";}
// string: at throws
long f(long a,long b){long x=1; std::string s="a"; try{s.at(4);}catch(...){x=5;} return x;}
// table: a copy
long f(long a,long b){std::map<int,int> m{{1,2}}; auto k=m; m.find(1)->second=5; return k.at(1)*10+m.at(1);}
// table: a loop
long f(long a,long b){std::map<int,int> m{{1,2}}; for(auto&p:m) p.second=5; return m.at(1);}
// operator&&
struct S{long n; bool operator&&(const S&o)const{return false;} explicit operator bool()const{return true;}};
long f(long a,long b){S s{1}; return s&&s;}
// the comma operator
struct S{long n; long operator,(long)const{return 7;}};
long f(long a,long b){S s{1}; return (s,1L);}
// operator&
struct S{long n,m; long* operator&(){return &m;}};
long f(long a,long b){S s{1,2}; auto p=&s; return sizeof(*p);}
// new of a pointer
long f(long a,long b){long x=1; long**p=new long*(&x); x=2; **p=3; return x;}
// a cast to the struct around
struct A{long p;}; struct W{A a; long q;};
long f(long a,long b){W w{{1},2}; auto*p=reinterpret_cast<W*>(&w.a); p->q=5; return w.q;}
// a specialization by const
template<class T> struct K{static const int v=1;}; template<class T> struct K<const T>{static const int v=2;};
long f(long a,long b){return K<int>::v*10+K<const int>::v;}
// C's abs
long f(long a,long b){return abs(-2.5)*2+std::abs(-2.5)*20+std::round(-2.5)+std::fmod(-a,b)+std::pow(2,-1)*4;}
// a smart pointer
struct G{long*p; ~G(){*p=5;}};
long f(long a,long b){long x=1; {auto u=std::unique_ptr<G>(new G{&x}); x=2;} return x;}
// a scope guard
long f(long a,long b){long x=1; {std::shared_ptr<void> u(nullptr,[&](void*){x=5;}); x=2;} return x;}
// an optional's destructor
struct G{long*p; ~G(){*p=5;}};
long f(long a,long b){long x=1; {std::optional<G> u; u.emplace(&x); x=2;} return x;}
// a union's constructor
long g=1; struct S{long v=++g;}; union U{S s; U():s(){}};
long f(long a,long b){U u; return g;}
// a shared virtual base
long g=1; struct A{A(){g++;}}; struct B:virtual A{}; struct C:virtual A{}; struct D:B,C{};
long f(long a,long b){D d; return g;}
// a virtual base's constructor
struct A{long n; A(long x=1):n(x){}}; struct B:virtual A{B():A(2){}}; struct D:B{D(){}};
long f(long a,long b){D d; return d.n;}
// an array of varying length
long g=1; struct A{A(){g++;}};
long f(long a,long b){A t[a+1]; return g;}
// an optional's constructor
long g=1; struct A{A(){g++;}};
long f(long a,long b){std::optional<A> o(std::in_place); return g;}
// make_unique
long g=1; struct A{A(){g++;}};
long f(long a,long b){auto p=std::make_unique<A>(); return g;}
// resize
long g=1; struct A{A(){g++;}};
long f(long a,long b){std::vector<A> v; v.resize(2); return g;}
// sort
long g=1; struct A{long n; bool operator<(const A&o)const{g++;return n<o.n;}};
long f(long a,long b){A t[2]={{2},{1}}; std::sort(t,t+2); return g;}
// a cleanup attribute
void c(long*p){} long g=1; void cl(long*){g=2;}
long f(long a,long b){{long x __attribute__((cleanup(cl)))=1;} return g;}
// a mode attribute
typedef int v8 __attribute__((mode(QI)));
long f(long a,long b){v8 x=a; return x;}
// a table of functions
long g=1; void h(){g=2;} void k(){g=3;} void (*tab[2])()={h,k};
long f(long a,long b){tab[a%2](); return g;}
// a local table of functions
long g=1; void h(){g=2;}
long f(long a,long b){void (*tab[1])()={h}; tab[0](); return g;}
// a pointer to a function
long g=1; void h(){g=2;} void (*k)()=h;
long f(long a,long b){k(); return g;}
// bytes: written past a field
struct S{long x,y;};
long f(long a,long b){S s{a,b}; memset(&s.x,0,sizeof s); return s.y;}
// bytes: written past a field, by a size that varies
struct S{long x,y;};
long f(long a,long b){S s{a,b},t{3,4}; std::memcpy(&s.x,&t,b>1?16:8); return s.y;}
// bytes: written past an array field
struct S{long x[2],y;};
long f(long a,long b){S s{{a,a},b}; memset(s.x,0,sizeof(S)); return s.y;}
// a tuple of references, assigned part by part
long f(long a,long b){std::tie(a,b)=std::tie(b,a); return a*10+b;}
// a tuple of references in braces
long f(long a,long b){std::tie(a,b)={b,a}; return a*10+b;}
// printing to a buffer
long f(long a,long b){char s[8]={}; snprintf(s,8,"%ld",b); return s[0];}
// a function that a block declares hides the other overloads
long n=0; long g(int){n=1; return 1;} long g(double){n=2; return 2;}
long f(long a,long b){long g(double); return g((int)a);}
// a function that a block declares changes a variable
long n=0; void g(int){n=1;} void g(double){n=2;}
long f(long a,long b){n=0; extern void g(double); g((int)a); return n;}
