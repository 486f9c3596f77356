// What a chip has: its cores, its memories and its generation.

enum class NpuArch : uint32_t {
    DAV_1001 = 1001, DAV_1002 = 1002, DAV_1003 = 1003, DAV_1004 = 1004, DAV_1999 = 1999, DAV_2002 = 2002,
    DAV_2003 = 2003, DAV_2004 = 2004, DAV_2006 = 2006, DAV_2102 = 2102, DAV_2103 = 2103, DAV_2104 = 2104,
    DAV_2201 = 2201, DAV_3002 = 3002, DAV_3003 = 3003, DAV_3004 = 3004, DAV_3102 = 3102, DAV_3103 = 3103,
    DAV_3113 = 3113, DAV_3502 = 3502, DAV_3505 = 3505, DAV_3510 = 3510, DAV_3801 = 3801, DAV_5101 = 5101,
    DAV_5102 = 5102, DAV_5161 = 5161, DAV_9201 = 9201, DAV_9202 = 9202, DAV_9301 = 9301,
    DAV_RESV = 0xFFFF,
};

namespace platform_ascendc {
enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class SocVersion {
    ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, ASCEND310, ASCEND610, ASCEND910_93,
    KIRINX90, KIRIN9030, ASCEND350,
    ASCEND910_95 = ASCEND950, RESERVED_VERSION = 99999,
};
}

namespace fe {
enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
public:
    PlatFormInfos();
    const uint32_t& GetCoreNum() const { return cores; }
    void GetLocalMemSize(LocalMemType type, uint64_t& size) const { size = Memory(static_cast<int>(type)); }
    bool GetPlatformRes(const std::string& label, const std::string& key, std::string& value) const;
    bool GetPlatformResWithLock(const std::string& label, const std::string& key, std::string& value) const;

    const uint64_t& Memory(int type) const
    {
        switch (type) {
            case 0: return l0a;
            case 1: return l0b;
            case 2: return l0c;
            case 3: return l1;
            case 4: return l2;
            case 5: return ub;
            case 6: return hbm;
            case 7: return fb;
            case 8: return bt;
            default: return reserved;
        }
    }

    uint32_t cores, aic, aiv, vector_cores, workspace, vector_bytes, cache_line;
    uint64_t l0a, l0b, l0c, l1, l2, ub, hbm, fb, bt, reserved;
    platform_ascendc::SocVersion soc;
    NpuArch arch;
};
}

namespace platform_ascendc {
class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos* info) : chip(info) {}
    const uint32_t& GetCoreNum() const { return chip->cores; }
    const uint32_t& GetCoreNumAic() const { return chip->aic; }
    const uint32_t& GetCoreNumAiv() const { return chip->aiv; }
    const uint32_t& GetCoreNumVector() const { return chip->vector_cores; }
    const uint32_t& GetLibApiWorkSpaceSize() const { return chip->workspace; }
    const uint32_t& GetVecRegLen() const { return chip->vector_bytes; }
    const SocVersion& GetSocVersion() const { return chip->soc; }
    const NpuArch& GetCurNpuArch() const { return chip->arch; }
    void GetCoreMemSize(CoreMemType type, uint64_t& size) const { size = chip->Memory(static_cast<int>(type)); }
    void GetCoreMemBw(CoreMemType type, uint64_t& bytesPerCycle) const;
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t aic, uint32_t aiv) const;
    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t aic, uint32_t aiv) const;

    const fe::PlatFormInfos* chip;
};
}
