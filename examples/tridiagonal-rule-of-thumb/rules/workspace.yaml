inputs:
  m: 2049..2^30                 # smaller systems need no workspace

quantities:
  m_pad: 2^ceil(log2(m))
  workspace:
    formula: align_up(16 * (m_pad + 8 + m_pad / 2 + 8 + m_pad - 2048), 128)
    unit: B
