#pragma once

template <typename T>
constexpr T CeilDiv(T value, T divisor)
{
    return (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T AlignUp(T value, T alignment)
{
    return CeilDiv(value, alignment) * alignment;
}
