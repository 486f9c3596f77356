# Published figures of the Ascend 950, for the designs that include this file.
constants:
  cores: {value: 32, aka: [cube cores]}
  freq: {value: 1.65 GHz, aka: [clock]}
  cube_side: 16                 # a core does a cube of this side in FP16 multiply-adds each cycle
  L2: 128 MiB
  L0C: 256 KiB
  bw_gm: {value: 1.6 TB/s, aka: [GM bandwidth]}
  bw_l2_read: 5.2 TB/s
  bw_l2_write: 5.2 TB/s         # a port of its own, so reads and writes do not compete
