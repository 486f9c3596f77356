// Host-side planning for a batched tridiagonal solver. The design is in specs/tridiagonal.md.
#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include "int_math.h"

namespace tridiagonal {

constexpr uint32_t kMinSize = 3;
constexpr uint32_t kMaxSize = 1U << 30;
constexpr uint32_t kUbLevels = 11;
constexpr uint32_t kUbLimit = 1U << kUbLevels;
constexpr uint32_t kVectorFloats = 8;
constexpr uint64_t kArrays = 4;  // three diagonals and the right-hand side
constexpr uint64_t kWorkspaceAlignment = 128;
constexpr double kMeanError = 1.0 / 8192;
constexpr double kMaxError = 10 * kMeanError;

struct Plan {
    uint32_t paddedSize = 0;
    int32_t batchStride = 0;
    uint32_t innerLevels = 0;
    uint32_t outerLevels = 0;
    uint64_t workspaceBytes = 0;
};

struct Share {
    uint32_t first = 0;
    uint32_t count = 0;
};

// One vector more than the data needs, so that a load at the end stays inside the array.
uint64_t GuardedLength(uint64_t floats)
{
    return AlignUp<uint64_t>(floats, kVectorFloats) + kVectorFloats;
}

uint64_t WorkspaceBytes(uint32_t paddedSize)
{
    if (paddedSize <= kUbLimit) {
        return 0;
    }
    const uint64_t ping = GuardedLength(paddedSize);
    const uint64_t pong = GuardedLength(paddedSize / 2);
    const uint64_t saved = paddedSize - kUbLimit;
    return AlignUp<uint64_t>(kArrays * (ping + pong + saved) * sizeof(float), kWorkspaceAlignment);
}

Plan MakePlan(uint32_t size)
{
    if (size < kMinSize || size > kMaxSize) {
        throw std::invalid_argument("the size of the system is out of range");
    }
    uint32_t padded = 1;
    uint32_t levels = 0;
    while (padded < size) {
        padded *= 2;
        levels += 1;
    }
    Plan plan;
    plan.paddedSize = padded;
    plan.batchStride = static_cast<int32_t>(AlignUp(padded, kVectorFloats));
    plan.innerLevels = std::min(levels, kUbLevels);
    plan.outerLevels = levels - plan.innerLevels;
    plan.workspaceBytes = WorkspaceBytes(padded);
    return plan;
}

uint32_t FirstBatch(uint32_t batchCount, uint32_t coreCount, uint32_t coreIndex)
{
    return coreIndex * (batchCount / coreCount) + std::min(coreIndex, batchCount % coreCount);
}

Share ShareOf(uint32_t batchCount, uint32_t coreCount, uint32_t coreIndex)
{
    Share share;
    share.first = FirstBatch(batchCount, coreCount, coreIndex);
    share.count = batchCount / coreCount;
    if (coreIndex < batchCount % coreCount) {
        share.count += 1;
    }
    return share;
}

}  // namespace tridiagonal
