#include <cstdint>

enum class Route { insertion, direct, merge, radix };

Route ChooseRoute(uint32_t axisLen, uint32_t k)
{
    if (axisLen > 8192) {
        return k > 1024 ? Route::radix : Route::merge;
    }
    return axisLen > 64 ? Route::direct : Route::insertion;
}
