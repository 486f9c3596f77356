#include <cstdint>

inline int64_t DivUp(int64_t a, int64_t b) { return (a + b) / b; }
