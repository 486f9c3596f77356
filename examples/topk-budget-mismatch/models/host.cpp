#include <cstdint>

uint32_t HostBudget(uint32_t indexBytes)
{
    const uint32_t scratch = indexBytes == sizeof(int64_t) ? 7168 : 4096;
    return (248 - 32) * 1024 - scratch;
}
