#include <cstdint>

uint64_t RowOffset(uint32_t rowIndex, uint32_t axisLen, uint32_t keyBytes)
{
    const uint64_t firstElement = rowIndex * axisLen;
    return firstElement * keyBytes;
}

// What is left of a row of values once its 32-bit indices have been written over it.
uint32_t RowGap(uint32_t axisLen, uint32_t k, uint32_t keyBytes)
{
    const uint32_t valueRow = (axisLen * keyBytes + 31) / 32 * 32;
    const uint32_t indexRow = (k * 4 + 31) / 32 * 32;
    return valueRow - indexRow;
}
