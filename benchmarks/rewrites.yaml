# By file and kind: a piece of the file, then other ways to write it. Each of those is one rewrite.
models/asw.py:
  rounding:
    - - (value + divisor - 1) // divisor
      - -(-value // divisor)
      - (value - 1) // divisor + 1
      - math.ceil(value / divisor)
      - value // divisor + (1 if value % divisor else 0)
      - value // divisor + (value % divisor != 0)
      - int((value + divisor - 1) / divisor)
      - (value + -value % divisor) // divisor
      - value // divisor if value % divisor == 0 else value // divisor + 1
    - - return (value + divisor - 1) // divisor
      - "whole, rest = divmod(value, divisor)\n    return whole + bool(rest)"
    - - longest_side // CUBE_SIDE * CUBE_SIDE
      - longest_side - longest_side % CUBE_SIDE
      - longest_side & ~(CUBE_SIDE - 1)
      - max(side for side in range(0, longest_side + 1, CUBE_SIDE))
    - - chip.l2_bytes // line_bytes
      - chip.l2_bytes // case.k // case.dtype_bytes
      - int(chip.l2_bytes / line_bytes)
      - math.floor(chip.l2_bytes / case.dtype_bytes / case.k)
    - - max(1, budget // (2 * self.tile))
      - max(budget // 2 // self.tile, 1)
      - budget // (2 * self.tile) or 1
      - 1 if budget < 2 * self.tile else budget // (2 * self.tile)
      - max(1, chip.l2_bytes // (2 * self.tile * line_bytes))
      - max(1, (budget >> 1) // self.tile)
    - - ceil_div(n_cnt, group)
      - ceil_div(case.n, self.tile * group)
  algebra:
    - - (self.m + self.n) * self.k * self.dtype_bytes
      - self.dtype_bytes * (self.m * self.k + self.k * self.n)
      - sum(side * self.k for side in (self.m, self.n)) * self.dtype_bytes
    - - case.batch * (n_cnt * case.m + m_cnt * case.n) * line_bytes - gm_bytes
      - case.batch * line_bytes * ((n_cnt - r_in) * case.m + (m_cnt - r_in) * case.n)
    - - gm_bytes / chip.gm_bandwidth + l2_read_bytes / chip.l2_read_bandwidth
      - (gm_bytes * chip.l2_read_bandwidth / chip.gm_bandwidth + l2_read_bytes) / chip.l2_read_bandwidth
    - - lines_read / (case.m + case.n)
      - lines_read * line_bytes / case.input_bytes
    - - (self.tile // CUBE_SIDE) ** 2
      - (self.tile * self.tile // CUBE_SIDE**2)
  constant:
    - [128 * 2**20, 1 << 27, 134_217_728]
    - [1.6e12, 1600 * 10**9]
  condition:
    - - case.input_bytes > self.chip.l2_bytes
      - not case.input_bytes <= self.chip.l2_bytes
      - case.input_bytes >= self.chip.l2_bytes + 1
      - case.input_bytes / self.chip.l2_bytes > 1
      - case.k > self.chip.l2_bytes // ((case.m + case.n) * case.dtype_bytes)
    - - scenario == "C"
      - scenario not in ("A", "B")
    - - case_bytes <= self.chip.l2_bytes
      - self.chip.l2_bytes - case_bytes >= 0
    - - self.cube_us >= self.load_us and self.cube_us >= self.fixpipe_us
      - self.cube_us == self.total_us
      - not (self.load_us > self.cube_us or self.fixpipe_us > self.cube_us)
  structure:
    - - max(self.cube_us, self.load_us, self.fixpipe_us)
      - max(max(self.fixpipe_us, self.cube_us), self.load_us)
      - max([self.load_us, self.cube_us, self.fixpipe_us])
      - -min(-self.cube_us, -self.load_us, -self.fixpipe_us)
    - - 'return "load" if self.load_us >= self.fixpipe_us else "fixpipe"'
      - 'return ("fixpipe", "load")[self.load_us >= self.fixpipe_us]'
      - "times = {'load': self.load_us, 'fixpipe': self.fixpipe_us}\n        return max(times, key=times.get)"
    - - "if case_bytes <= self.chip.l2_bytes:\n            return self.chip.l2_write_bandwidth\n        return self.chip.gm_bandwidth"
      - return self.chip.gm_bandwidth if case_bytes > self.chip.l2_bytes else self.chip.l2_write_bandwidth
    - - gm_bytes = case.batch * r_in * case.input_bytes
      - "gm_bytes = case.input_bytes\n        gm_bytes *= r_in\n        gm_bytes *= case.batch"
      - "gm_bytes = 0\n        for side in (case.m, case.n):\n            gm_bytes += case.batch * r_in * side * line_bytes"
    - [line_bytes, bytes_along_k]

models/int_math.h:
  rounding:
    - - (value + divisor - 1) / divisor
      - value / divisor + (value % divisor != 0)
      - "value == 0 ? 0 : (value - 1) / divisor + 1"
      - "value % divisor ? value / divisor + 1 : value / divisor"
    - - CeilDiv(value, alignment) * alignment
      - (value + alignment - 1) & ~(alignment - 1)
      - value + (alignment - value % alignment) % alignment
      - (value + alignment - 1) - (value + alignment - 1) % alignment

models/tridiagonal.cpp:
  rounding:
    - [paddedSize / 2, paddedSize >> 1]
    - - static_cast<int32_t>(AlignUp(padded, kVectorFloats))
      - (int32_t)((padded + 7) & ~7U)
      - std::max<int32_t>(padded, 8)
    - - batchCount % coreCount
      - (batchCount - batchCount / coreCount * coreCount)
  algebra:
    - - kArrays * (ping + pong + saved) * sizeof(float)
      - 16 * ping + 16 * pong + 16 * saved
      - (saved + pong + ping) << 4
    - [padded *= 2, padded <<= 1, padded += padded]
    - - levels - plan.innerLevels
      - "levels > kUbLevels ? levels - kUbLevels : 0"
  constant:
    - [1U << 30, "0x40000000", "1'073'741'824"]
    - [1.0 / 8192, 0.0001220703125]
  condition:
    - [paddedSize <= kUbLimit, paddedSize < 2 * kUbLimit, "!(kUbLimit < paddedSize)"]
    - - size < kMinSize || size > kMaxSize
      - "!(size >= kMinSize && size <= kMaxSize)"
  structure:
    - - "while (padded < size) {\n        padded *= 2;\n        levels += 1;\n    }"
      - for (; padded < size; padded *= 2) { ++levels; }
      - do { padded *= 2; levels++; } while (padded < size);
      - while ((1U << levels) < size) { ++levels; } padded = 1U << levels;
    - - "if (coreIndex < batchCount % coreCount) {\n        share.count += 1;\n    }"
      - "share.count += coreIndex < batchCount % coreCount ? 1 : 0;"
      - share.count = FirstBatch(batchCount, coreCount, coreIndex + 1) - share.first;
    - - coreIndex * (batchCount / coreCount) + std::min(coreIndex, batchCount % coreCount)
      - "coreIndex < batchCount % coreCount ? coreIndex * (batchCount / coreCount + 1) : coreIndex * (batchCount / coreCount) + batchCount % coreCount"

models/topk/host.cpp:
  rounding:
    - - budget / (kMergeWays * kPairBytes) / kListStep * kListStep
      - budget / (kMergeWays * kPairBytes * kListStep) * kListStep
      - (budget >> 10) << 5
    - [rowCount / kMaxCores, rowCount >> 6]
    - - AlignUp(sliceLen * keyBytes, kBlockBytes)
      - CeilDiv(sliceLen, kBlockBytes / keyBytes) * kBlockBytes
    - - rowCount - (tiling.batches - 1) * tiling.batchRows
      - (rowCount - 1) % tiling.batchRows + 1
      - "rowCount % tiling.batchRows == 0 ? tiling.batchRows : rowCount % tiling.batchRows"
      - rowCount + tiling.batchRows - tiling.batches * tiling.batchRows
  algebra:
    - [kUbBytes - kSimtBytes - reserve, kUbBytes - (reserve + kSimtBytes)]
    - - tiling.rowPitch - indexRow
      - "valueRow > indexRow ? valueRow - indexRow : 0"
      - valueRow - std::min(valueRow, indexRow)
    - ["std::min(k, sliceLen)", "std::min(k, kSmallAxis)"]
  condition:
    - [axisLen <= kSmallAxis, axisLen < kSmallAxis + 1, "!(axisLen > kSmallAxis)"]
    - [keyBytes == sizeof(int64_t), keyBytes > 4]
    - - "rowCount >= kMaxCores && k <= kTwoStageK ? Route::two_stage : Route::direct"
      - "rowCount < kMaxCores || k > kTwoStageK ? Route::direct : Route::two_stage"
  structure:
    - - "std::max(1U, rowCount / kMaxCores)"
      - "rowCount < kMaxCores ? 1 : rowCount / kMaxCores"
      - "rowCount / std::min(rowCount, kMaxCores)"
    - - "const uint32_t reserve = indexBytes == sizeof(int64_t) ? kReserveInt64 : kReserveInt32;"
      - "uint32_t reserve = 0; switch (indexBytes) { case 8: reserve = kReserveInt64; break; default: reserve = kReserveInt32; }"
      - "const uint32_t reserves[] = {kReserveInt32, kReserveInt64}; const uint32_t reserve = reserves[indexBytes / 8];"
    - - tiling.coresUsed = std::min(rowCount, kMaxCores);
      - uint32_t& used = tiling.coresUsed; used = kMaxCores; if (rowCount < used) { used = rowCount; }
    - [sliceLen, loadedElements]

models/topk/kernel.cpp:
  rounding:
    - - elements & ~(LIST_GRANULE - 1)
      - elements - elements % LIST_GRANULE
    - - (runCount + LIST_COUNT - 1) / LIST_COUNT
      - (runCount + 3) >> 2
      - runCount / 4 + !!(runCount & 3)
  algebra:
    - - static_cast<uint64_t>(rowIndex) * axisLen
      - 1ULL * rowIndex * axisLen
      - rowIndex * uint64_t{axisLen}
    - - "((wide) ? 7U * 1024U : 4U * 1024U)"
      - ((4U + 3U * (wide)) << 10)
  condition:
    - ["merged < k ? merged : k", "k <= merged ? k : merged"]

specs/asw.md:
  rounding:
    - [⌈M / tile⌉, ceil(M / tile), ⌊(M + tile − 1) / tile⌋, ⌊(M − 1) / 176⌋ + 1]
    - [⌊L2 / (K·dt)⌋, L2 / (K·dt), ⌊⌊L2 / K⌋ / dt⌋, floor(L2 ÷ (dt × K))]
    - ["max(1, ⌊D / (2·tile)⌋)", "max(⌊L2 / (2·tile·K·dt)⌋, 1)"]
  algebra:
    - [(M + N)·K·dt, M·K·dt + K·N·dt, dt * K * (N + M)]
    - [B·(n_cnt·M + m_cnt·N)·K·dt − gm_bytes, B·K·dt·((n_cnt − r_in)·M + (m_cnt − r_in)·N)]
    - [t_gm + t_l2, gm_bytes / bw_gm + l2_read_bytes / bw_l2_read]
    - ['\left(\frac{\mathrm{tile}}{16}\right)^2', '\frac{\mathrm{tile}^2}{256}']
    - [B·r_in·S_in, B × r_in × (M + N) × K × dt = r_in × B × S_in]
  constant:
    - ["| `L2` | 128 MiB |", "| `L2` | 131,072 KiB |", "| `L2` | 134217728 B |"]
    - ["| 10.49 |", "| 10.5 |", "| 10.48 |"]
  condition:
    - ["If S_in ≤ L2, r_in = 1.", "When L2 ≥ (M + N)·K·dt, r_in = 1.", 当 S_in ≤ L2 时，r_in = 1。]
    - - If case_bytes ≤ L2, bw_fix = bw_l2_write; otherwise bw_fix = bw_gm.
      - If case_bytes > L2, bw_fix = bw_gm; otherwise bw_fix = bw_l2_write.
      - 如果 case_bytes ≤ L2，则 bw_fix = bw_l2_write；否则 bw_fix = bw_gm。

specs/tridiagonal.md:
  rounding:
    - [batchStride = align8(m_pad), batchStride = 8 × ⌈m_pad / 8⌉, "batchStride = max(8, m_pad)"]
    - [batches − base × cores, batches % cores]
  algebra:
    - [= 2^levels, = 2^⌈log2(m)⌉]
    - [levels − inner_levels, "max(0, levels − 11)"]
    - - "align_up(4 × 4 × (align8(m_pad) + 8 + align8(m_pad/2) + 8 + m_pad − 2048), 128)"
      - 40 × m_pad − 32512
    - ["core × base + min(core, extra)", "min(core × (base + 1), core × base + extra)"]
  condition:
    - ["If m ≤ 2048,", "If m_pad < 4096,"]

specs/topk.md:
  rounding:
    - [⌈slice_len × dt / block⌉ × block, "align_up(slice_len × dt, block)"]
    - [⌈runs / 4⌉, ⌊(runs + 3) / 4⌋]
    - [⌊ub_budget / (ways × pair_bytes × list_step)⌋ × list_step, "align_down(ub_budget / (ways × pair_bytes), 32)"]
  algebra:
    - [row_pitch − index_row, "max(0, value_row − index_row)"]
    - - '\mathrm{rows} - (\mathrm{batches} - 1) \cdot \mathrm{batch\_rows}'
      - '\mathrm{rows} - \mathrm{batch\_rows} \times \lfloor \frac{\mathrm{rows} - 1}{\mathrm{batch\_rows}} \rfloor'
