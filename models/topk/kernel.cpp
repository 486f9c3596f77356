// The kernel's own arithmetic for TopK. It is built apart from the host, so it spells the budget out again.
#include <cstdint>

#define UB_TOTAL_BYTES (248U * 1024U)
#define SIMT_CACHE_BYTES 0x8000U
#define RESERVED_BYTES(wide) ((wide) ? 7U * 1024U : 4U * 1024U)

namespace topk::kernel {

constexpr uint32_t LIST_COUNT = 4;
constexpr uint32_t LIST_ELEMENT_BYTES = 8;
constexpr uint32_t LIST_GRANULE = 32;

struct Runs {
    uint32_t count;
    uint32_t length;
};

uint32_t MergeListLength(uint32_t indexBytes)
{
    const uint32_t usable = UB_TOTAL_BYTES - SIMT_CACHE_BYTES - RESERVED_BYTES(indexBytes > 4);
    const uint32_t elements = usable / LIST_COUNT / LIST_ELEMENT_BYTES;
    return elements & ~(LIST_GRANULE - 1);
}

uint64_t RowOffset(uint32_t rowIndex, uint32_t axisLen, uint32_t keyBytes)
{
    // Widened first: the product of two 32-bit values is itself 32 bits wide, wherever it is stored.
    const uint64_t firstElement = static_cast<uint64_t>(rowIndex) * axisLen;
    return firstElement * keyBytes;
}

Runs MergePass(uint32_t runCount, uint32_t runLength, uint32_t k)
{
    const uint32_t merged = LIST_COUNT * runLength;
    Runs next{};
    next.count = (runCount + LIST_COUNT - 1) / LIST_COUNT;
    next.length = merged < k ? merged : k;
    return next;
}

}  // namespace topk::kernel
