// Host-side routing and tiling for TopK. The design is in specs/topk.md.
#include <algorithm>
#include <cstdint>

#include "../int_math.h"

namespace topk {

constexpr uint32_t kMaxCores = 64;
constexpr uint32_t kInsertionAxis = 64;
constexpr uint32_t kSmallAxis = 8192;
constexpr uint32_t kThresholdK = 32;
constexpr uint32_t kTwoStageK = 128;
constexpr uint32_t kMergeK = 1024;

constexpr uint32_t kUbBytes = 248 * 1024;
constexpr uint32_t kSimtBytes = 32 * 1024;
constexpr uint32_t kReserveInt32 = 4096;
constexpr uint32_t kReserveInt64 = 7168;
constexpr uint32_t kBlockBytes = 32;

constexpr uint32_t kMergeWays = 4;
constexpr uint32_t kPairBytes = 8;
constexpr uint32_t kListStep = 32;

enum class Route { threshold, insertion, two_stage, direct, merge, radix };

struct Tiling {
    Route route = Route::direct;
    uint32_t rowPitch = 0;
    uint32_t rowGap = 0;
    uint32_t coresUsed = 0;
    uint32_t batchRows = 0;
    uint32_t batches = 0;
    uint32_t lastRows = 0;
    uint32_t segments = 0;
};

Route ChooseRoute(uint32_t rowCount, uint32_t axisLen, uint32_t k, uint32_t keyBytes)
{
    if (keyBytes == sizeof(int64_t) && k <= kThresholdK) {
        return Route::threshold;
    }
    if (axisLen <= kInsertionAxis) {
        return Route::insertion;
    }
    if (axisLen <= kSmallAxis) {
        return rowCount >= kMaxCores && k <= kTwoStageK ? Route::two_stage : Route::direct;
    }
    return k <= kMergeK ? Route::merge : Route::radix;
}

uint32_t UbBudget(uint32_t indexBytes)
{
    const uint32_t reserve = indexBytes == sizeof(int64_t) ? kReserveInt64 : kReserveInt32;
    return kUbBytes - kSimtBytes - reserve;
}

Tiling MakeTiling(uint32_t rowCount, uint32_t axisLen, uint32_t k, uint32_t keyBytes, uint32_t indexBytes)
{
    Tiling tiling;
    tiling.route = ChooseRoute(rowCount, axisLen, k, keyBytes);
    const uint32_t budget = UbBudget(indexBytes);

    // The indices are written over the values, and may need more room than those did.
    const uint32_t sliceLen = std::min(axisLen, kSmallAxis);
    const uint32_t valueRow = AlignUp(sliceLen * keyBytes, kBlockBytes);
    const uint32_t indexRow = AlignUp(std::min(k, sliceLen) * indexBytes, kBlockBytes);
    tiling.rowPitch = std::max(valueRow, indexRow);
    tiling.rowGap = tiling.rowPitch - indexRow;

    const uint32_t rowsPerCore = std::max(1U, rowCount / kMaxCores);
    tiling.coresUsed = std::min(rowCount, kMaxCores);
    tiling.batchRows = std::min(budget / tiling.rowPitch, rowsPerCore);
    tiling.batches = CeilDiv(rowCount, tiling.batchRows);
    tiling.lastRows = rowCount - (tiling.batches - 1) * tiling.batchRows;

    const uint32_t listLen = budget / (kMergeWays * kPairBytes) / kListStep * kListStep;
    tiling.segments = CeilDiv(axisLen, listLen);
    return tiling;
}

}  // namespace topk
