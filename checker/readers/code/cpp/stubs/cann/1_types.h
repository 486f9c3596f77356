// Data types, formats and status codes.
//
// Throughout this set, a member with no initializer is unknown until `given` sets it. A getter returns a reference to
// its member, so that a key which calls the getter can name that storage.

namespace stand_in {
// It holds one unknown object of each type to which a pointer to it is cast.
struct Untyped {};
}

namespace ge {
using graphStatus = uint32_t;
using Status = uint32_t;
using char_t = char;
using float32_t = float;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
constexpr int32_t kDataTypeSizeBitOffset = 1000;

enum DataType {
    DT_FLOAT = 0, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8,
    DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64, DT_DOUBLE, DT_BOOL, DT_STRING,
    DT_DUAL_SUB_INT8 = 14, DT_DUAL_SUB_UINT8, DT_COMPLEX64, DT_COMPLEX128,
    DT_QINT8 = 18, DT_QINT16, DT_QINT32, DT_QUINT8, DT_QUINT16, DT_RESOURCE, DT_STRING_REF, DT_DUAL, DT_VARIANT,
    DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_COMPLEX32, DT_HIFLOAT8,
    DT_FLOAT8_E5M2 = 35, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0, DT_FLOAT6_E3M2, DT_FLOAT6_E2M3,
    DT_FLOAT4_E2M1 = 40, DT_FLOAT4_E1M2,
};

enum Format {
    FORMAT_NCHW = 0, FORMAT_NHWC, FORMAT_ND, FORMAT_NC1HWC0, FORMAT_FRACTAL_Z,
    FORMAT_NC1HWC0_C04 = 12, FORMAT_HWCN = 16,
    FORMAT_NDHWC = 27, FORMAT_FRACTAL_ZZ, FORMAT_FRACTAL_NZ, FORMAT_NCDHW, FORMAT_DHWCN, FORMAT_NDC1HWC0,
    FORMAT_FRACTAL_Z_3D = 33, FORMAT_CN, FORMAT_NC,
    FORMAT_RESERVED = 40, FORMAT_ALL, FORMAT_NULL, FORMAT_NCL = 47,
    FORMAT_FRACTAL_NZ_C0_16 = 50, FORMAT_FRACTAL_NZ_C0_32, FORMAT_FRACTAL_NZ_C0_2, FORMAT_FRACTAL_NZ_C0_4,
    FORMAT_FRACTAL_NZ_C0_8,
};

int SizeOfOtherType(DataType type);

// In bytes. For a type that is narrower than a byte, it is 1000 plus its bits.
inline int GetSizeByDataType(DataType type)
{
    if (type == DT_FLOAT16 || type == DT_BF16 || type == DT_INT16 || type == DT_UINT16) return 2;
    if (type == DT_FLOAT || type == DT_INT32 || type == DT_UINT32 || type == DT_COMPLEX32) return 4;
    if (type == DT_INT64 || type == DT_UINT64 || type == DT_DOUBLE || type == DT_COMPLEX64) return 8;
    if (type == DT_INT8 || type == DT_UINT8 || type == DT_BOOL) return 1;
    if (type >= DT_HIFLOAT8 && type <= DT_FLOAT8_E8M0) return 1;
    if (type == DT_COMPLEX128) return 16;
    if (type == DT_INT4 || type == DT_FLOAT4_E2M1 || type == DT_FLOAT4_E1M2) return kDataTypeSizeBitOffset + 4;
    return SizeOfOtherType(type);
}

inline int32_t GetPrimaryFormat(int32_t format) { return static_cast<uint32_t>(format) % 256; }

class Shape {
public:
    Shape() {}
    explicit Shape(const std::vector<int64_t>& all) : dims(all) {}
    size_t GetDimNum() const { return dims.size(); }
    int64_t GetDim(size_t index) const { return index < dims.size() ? dims[index] : 0; }
    std::vector<int64_t> GetDims() const { return dims; }
    int64_t GetShapeSize() const
    {
        int64_t size = dims.empty() ? 0 : 1;
        for (int64_t dim : dims) size *= dim;
        for (int64_t dim : dims) if (dim < 0) return UNKNOWN_DIM;
        return size;
    }
    std::vector<int64_t> dims;
};

struct TypeUtils {
    static std::string DataTypeToSerialString(DataType type);
    static std::string FormatToSerialString(Format format);
    static bool GetDataTypeLength(DataType type, uint32_t& length)
    {
        length = GetSizeByDataType(type);
        return length != UINT32_MAX;
    }
};
}
