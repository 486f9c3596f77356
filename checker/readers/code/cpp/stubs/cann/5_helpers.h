// Checked copies, ceilings and alignment, the base class of tilings, and the scratch space of library kernels.

typedef int errno_t;
#define EOK 0

namespace stand_in {
void Overwrite(void* bytes);
int AnyByte();

template <class T> errno_t WriteBytes(T* to, size_t count)
{
    if constexpr (std::is_same_v<T, void>) stand_in::Overwrite(to);
    else memset(to, stand_in::AnyByte(), count);
    return EOK;
}
}

// What they write is unread.
template <class T> errno_t memset_s(T* to, size_t room, int byte, size_t count) { return stand_in::WriteBytes(to, count); }
template <class T> errno_t memcpy_s(T* to, size_t room, const void* from, size_t count)
{
    return stand_in::WriteBytes(to, count);
}

namespace Ops {
namespace Base {
// A divisor of 0 leaves the dividend as it is, and a unit of 0 gives 0.
template <class T> T FloorDiv(T value, T divisor) { return divisor == 0 ? value : value / divisor; }

template <class T> T CeilDiv(T value, T divisor)
{
    if (divisor == 0) return value;
    if (value >= 0 && divisor > 0) return value == 0 ? 0 : (value - 1) / divisor + 1;
    return value < 0 && divisor < 0 ? (value + 1) / divisor + 1 : value / divisor;
}

template <class T> T FloorAlign(T value, T unit) { return FloorDiv(value, unit) * unit; }

// A multiple that the type cannot hold gives the type's largest value.
template <class T> T CeilAlign(T value, T unit)
{
    if (unit == 0) return 0;
    const T units = CeilDiv(value, unit), most = std::numeric_limits<T>::max();
    return units <= most / unit ? units * unit : most;
}

template <class T> std::string ToString(const T& value);

// A shape of unknown rank is passed on as it is, so that `given` can describe the result.
inline gert::Shape EnsureNotScalar(const gert::Shape& shape)
{
    if (!__builtin_is_unset(shape.rank) && shape.IsScalar()) return {1};
    return shape;
}

template <class Context> uint32_t GetAivCoreNum(const Context* context) { return context->platform.aiv; }
template <class Context> uint32_t GetAicCoreNum(const Context* context) { return context->platform.aic; }
template <class Context> uint32_t GetUbSize(const Context* context) { return context->platform.ub; }
template <class Context> uint32_t GetVRegSize(const Context* context) { return context->platform.vector_bytes; }
template <class Context> uint32_t GetCacheLineSize(const Context* context) { return context->platform.cache_line; }
template <class Context> uint32_t GetWorkspaceSize(const Context* context) { return context->platform.workspace; }
template <class Context> uint32_t GetUbBlockSize(const Context* context) { return 32; }
template <class Context> bool IsRegbaseSocVersion(const Context* context);

struct AiCoreParams {
    uint64_t ubSize = 0, numBlocks = 0, aicNum = 0, l1Size = 0, l0aSize = 0, l0bSize = 0, l0cSize = 0;
};

class TilingBaseClass {
public:
    explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
    virtual void Reset(gert::TilingContext* context) { context_ = context; }

    // Each stage runs only if all before it have succeeded.
    ge::graphStatus DoTiling()
    {
        ge::graphStatus status = GetShapeAttrsInfo();
        if (status == ge::GRAPH_SUCCESS) status = GetPlatformInfo();
        if (status == ge::GRAPH_SUCCESS) status = IsCapable() ? DoOpTiling() : ge::GRAPH_PARAM_INVALID;
        if (status == ge::GRAPH_SUCCESS) status = DoLibApiTiling();
        if (status == ge::GRAPH_SUCCESS) status = GetWorkspaceSize();
        if (status == ge::GRAPH_SUCCESS) status = PostTiling();
        if (status == ge::GRAPH_SUCCESS) context_->SetTilingKey(GetTilingKey());
        return status;
    }

protected:
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    virtual uint64_t GetTilingKey() const = 0;

    gert::TilingContext* context_;
    uint32_t blockDim_ = 0;
    uint64_t workspaceSize_ = 0, tilingKey_ = 0;
    AiCoreParams aicoreParams_;
};
}
}

namespace AscendC {
enum class SortType { RADIX_SORT, MERGE_SORT };
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };

struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};

struct TopKConfig {
    TopKAlgo algo = TopKAlgo::MERGE_SORT;
    TopKOrder order = TopKOrder::UNSET;
    bool sorted = true;
};

// The sizes come back in arguments, which a key cannot give as a formula. So each has a function here that a key can.
uint32_t MaxSortTmpSize(int64_t elements);
uint32_t MinSortTmpSize(int64_t elements);
uint32_t MaxTopKTmpSize(int32_t inner, int32_t k);
uint32_t MinTopKTmpSize(int32_t inner, int32_t k);

inline void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType values, ge::DataType indices, bool reuses,
                                 const SortConfig& config, uint32_t& most, uint32_t& least)
{
    const int64_t elements = shape.GetShapeSize();
    most = AscendC::MaxSortTmpSize(elements);
    least = AscendC::MinSortTmpSize(elements);
}

inline bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outer, int32_t k, bool reuses, bool has_index, TopKMode mode,
                                 bool is_largest, ge::DataType type, const TopKConfig& config, uint32_t& most,
                                 uint32_t& least)
{
    most = AscendC::MaxTopKTmpSize(inner, k);
    least = AscendC::MinTopKTmpSize(inner, k);
    return true;
}

uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t elements, uint32_t element_bytes);
uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& platform, uint32_t elements, uint32_t element_bytes);
}
