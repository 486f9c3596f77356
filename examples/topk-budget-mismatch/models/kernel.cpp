#include <cstdint>

constexpr uint32_t KIB = 1024;

uint32_t KernelBudget(uint32_t indexBytes)
{
    uint32_t reserved = 4 * KIB;
    if (indexBytes > 4) {
        reserved = 6 * KIB;
    }
    return 248 * KIB - 32 * KIB - reserved;
}
