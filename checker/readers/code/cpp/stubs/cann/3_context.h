// Shapes, tensors, attributes, and the context that hands them to a tiling function.

namespace gert {
class Shape {
public:
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() : rank(0) {}
    Shape(std::initializer_list<int64_t> all) : rank(0)
    {
        for (int64_t dim : all) AppendDim(dim);
    }
    const size_t& GetDimNum() const { return rank; }
    const int64_t& GetDim(size_t index) const
    {
        if (index < kMaxDimNum) return dims[index];
        return kInvalidDimValue;
    }
    const int64_t& operator[](size_t index) const { return dims[index]; }
    int64_t& operator[](size_t index) { return dims[index]; }
    bool IsScalar() const { return rank == 0; }
    int64_t GetShapeSize() const
    {
        int64_t size = 1;
        for (size_t i = 0; i < rank; ++i) size *= dims[i];
        return size;
    }
    bool operator==(const Shape& other) const
    {
        bool same = rank == other.rank;
        for (size_t i = 0; i < rank && i < other.rank; ++i) same = same && dims[i] == other.dims[i];
        return same;
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }
    void SetScalar() { rank = 0; }
    void SetDimNum(size_t count) { rank = count; }
    void SetDim(size_t index, int64_t dim) { dims[index] = dim; }
    Shape& AppendDim(int64_t dim)
    {
        dims[rank] = dim;
        ++rank;
        return *this;
    }

    size_t rank;
    int64_t dims[kMaxDimNum];
};

struct Stride {
    const size_t& GetDimNum() const { return rank; }
    const int64_t& GetStride(size_t index) const { return strides[index]; }
    size_t rank;
    int64_t strides[Shape::kMaxDimNum];
};

struct StorageShape {
    const Shape& GetOriginShape() const { return origin; }
    const Shape& GetStorageShape() const { return storage; }
    const Shape& GetShape() const { return origin; }
    Shape& MutableOriginShape() { return origin; }
    Shape& MutableStorageShape() { return storage; }
    Shape origin, storage;
};

struct StorageFormat {
    const ge::Format& GetOriginFormat() const { return origin; }
    const ge::Format& GetStorageFormat() const { return storage; }
    ge::Format origin, storage;
};

struct CompileTimeTensorDesc {
    const ge::DataType& GetDataType() const { return dtype; }
    const StorageFormat& GetFormat() const { return format; }
    const ge::Format& GetOriginFormat() const { return format.origin; }
    const ge::Format& GetStorageFormat() const { return format.storage; }
    ge::DataType dtype;
    StorageFormat format;
};

struct Tensor {
    const StorageShape& GetShape() const { return shape; }
    const Shape& GetOriginShape() const { return shape.origin; }
    const Shape& GetStorageShape() const { return shape.storage; }
    int64_t GetShapeSize() const { return shape.storage.GetShapeSize(); }
    const ge::DataType& GetDataType() const { return desc.dtype; }
    const StorageFormat& GetFormat() const { return desc.format; }
    const ge::Format& GetOriginFormat() const { return desc.format.origin; }
    const ge::Format& GetStorageFormat() const { return desc.format.storage; }
    template <class T> const T* GetData() const;
    StorageShape shape;
    CompileTimeTensorDesc desc;
    Stride stride;
    bool is_view, is_present;
};

struct ContinuousVector {
    const size_t& GetSize() const { return size; }
    const void* GetData() const;
    size_t size;
};

template <class T> struct TypedContinuousVector {
    TypedContinuousVector(std::initializer_list<T> all) : size(0)
    {
        for (T item : all) items[size++] = item;
    }
    const size_t& GetSize() const { return size; }
    const T* GetData() const { return items; }
    size_t size;
    T items[64];
};

struct RuntimeAttrs {
    template <class T> const T* GetAttrPointer(size_t index) const { return reinterpret_cast<const T*>(&values[index]); }
    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const char* GetStr(size_t index) const;
    const TypedContinuousVector<int64_t>* GetListInt(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
    }
    const TypedContinuousVector<float>* GetListFloat(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<float>>(index);
    }
    const size_t& GetAttrNum() const { return count; }
    size_t count;
    stand_in::Untyped values[64];
};

struct TilingData {
    void* GetData() { return &bytes; }
    const size_t& GetCapacity() const { return capacity; }
    const size_t& GetDataSize() const { return size; }
    void SetDataSize(size_t count) { size = count; }
    size_t capacity, size;
    stand_in::Untyped bytes;
};

// An optional or dynamic input is numbered by its place in the operator's definition, and any other by its place among
// the tensors that are present. Which is which is not known, so each numbering has tensors of its own.
class ExtendedKernelContext {
public:
    const char* const& GetNodeName() const { return name; }
    const char* const& GetNodeType() const { return type; }
    const RuntimeAttrs* GetAttrs() const { return &attrs; }
    const size_t& GetComputeNodeInputNum() const { return input_count; }
    const size_t& GetComputeNodeOutputNum() const { return output_count; }
    fe::PlatFormInfos* GetPlatformInfo() const { return const_cast<fe::PlatFormInfos*>(&platform); }

    const Tensor* GetInputTensor(size_t i) const { return &inputs[i]; }
    const StorageShape* GetInputShape(size_t i) const { return &inputs[i].shape; }
    const CompileTimeTensorDesc* GetInputDesc(size_t i) const { return &inputs[i].desc; }
    const bool& InputIsView(size_t i) const { return inputs[i].is_view; }
    const Stride* GetInputStride(size_t i) const { return &inputs[i].stride; }
    const StorageShape* GetOutputShape(size_t i) const { return &outputs[i].shape; }
    const CompileTimeTensorDesc* GetOutputDesc(size_t i) const { return &outputs[i].desc; }

    const Tensor* GetRequiredInputTensor(size_t i) const { return &required[i]; }
    const StorageShape* GetRequiredInputShape(size_t i) const { return &required[i].shape; }
    const CompileTimeTensorDesc* GetRequiredInputDesc(size_t i) const { return &required[i].desc; }

    const Tensor* GetOptionalInputTensor(size_t i) const
    {
        if (optional[i].is_present) return &optional[i];
        return nullptr;
    }
    const StorageShape* GetOptionalInputShape(size_t i) const
    {
        if (optional[i].is_present) return &optional[i].shape;
        return nullptr;
    }
    const CompileTimeTensorDesc* GetOptionalInputDesc(size_t i) const
    {
        if (optional[i].is_present) return &optional[i].desc;
        return nullptr;
    }
    const Tensor* GetDynamicInputTensor(size_t i, size_t part) const;
    const StorageShape* GetDynamicInputShape(size_t i, size_t part) const;
    const CompileTimeTensorDesc* GetDynamicInputDesc(size_t i, size_t part) const;

    const char* name;
    const char* type;
    size_t input_count, output_count;
    Tensor inputs[128], outputs[128], required[128], optional[128];
    RuntimeAttrs attrs;
    fe::PlatFormInfos platform;
    stand_in::Untyped compile_info;
};

class TilingContext : public ExtendedKernelContext {
public:
    TilingContext();
    const void* GetCompileInfo() const { return &compile_info; }
    template <class T> const T* GetCompileInfo() const { return reinterpret_cast<const T*>(&compile_info); }
    TilingData* GetRawTilingData() { return &data; }
    template <class T> T* GetTilingData() { return reinterpret_cast<T*>(&data.bytes); }
    size_t* GetWorkspaceSizes(size_t count) { return workspaces; }

    const uint32_t& GetBlockDim() const { return block_dim; }
    const uint64_t& GetTilingKey() const { return tiling_key; }
    const uint32_t& GetScheduleMode() const { return schedule_mode; }
    const uint32_t& GetLocalMemorySize() const { return local_memory; }
    ge::graphStatus SetBlockDim(uint32_t count) { block_dim = count; return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetTilingKey(uint64_t key) { tiling_key = key; return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetScheduleMode(uint32_t mode) { schedule_mode = mode; return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetLocalMemorySize(uint32_t bytes) { local_memory = bytes; return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetNeedAtomic(bool is_needed) { return ge::GRAPH_SUCCESS; }

    uint32_t block_dim, schedule_mode, local_memory;
    uint64_t tiling_key;
    size_t workspaces[16];
    TilingData data;
};

class TilingParseContext : public ExtendedKernelContext {
public:
    TilingParseContext();
    template <class T> T* GetCompiledInfo() { return reinterpret_cast<T*>(&compile_info); }
};
}
