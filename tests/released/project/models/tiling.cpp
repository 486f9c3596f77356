#include "rounding.h"

int64_t Cells(uint32_t n, uint32_t width) {
    uint32_t cells = n * width;
    return cells;
}

int64_t PerCore(int64_t n) {
    int64_t cores = GetCoreNum();
    return DivUp(n, cores);
}
