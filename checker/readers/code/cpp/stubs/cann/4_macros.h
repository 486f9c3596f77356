// Tiling data, checks and registration. `OP_LOGI` and its kin need no definition: their names say that they log.

namespace stand_in {
struct TilingFields {
    size_t GetDataSize() const;
    void SaveToBuffer(void* buffer, size_t capacity) const {}
};

struct Registration {
    template <class... Arguments> Registration Tiling(Arguments...) const { return {}; }
    template <class Info, class... Arguments> Registration TilingParse(Arguments...) const { return {}; }
};
}

#define BEGIN_TILING_DATA_DEF(name) struct name : stand_in::TilingFields {
#define END_TILING_DATA_DEF };
#define TILING_DATA_FIELD_DEF(type, field) \
    type field##_ = 0; \
    void set_##field(type value) { field##_ = value; } \
    type get_##field() const { return field##_; }
#define TILING_DATA_FIELD_DEF_ARR(type, count, field) \
    type* field##_ = nullptr; \
    void set_##field(type* values) { field##_ = values; } \
    type* get_##field() const { return field##_; }
#define TILING_DATA_FIELD_DEF_STRUCT(type, field) type field;
#define REGISTER_TILING_DATA_CLASS(op, name)
#define IMPL_OP_OPTILING(op) constexpr auto op##_registration = stand_in::Registration()

#define OP_CHECK_IF(test, report, leave) do { if (test) { report; leave; } } while (0)
#define OP_TILING_CHECK(test, report, leave) OP_CHECK_IF(test, report, leave)
#define OPS_ERR_IF(test, report, leave) OP_CHECK_IF(test, report, leave)
#define OPS_CHECK(test, report, leave) OP_CHECK_IF(test, report, leave)
#define OP_LOGE_IF(test, result, ...) OP_CHECK_IF(test, OP_LOGE(__VA_ARGS__), return result)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) do { if ((pointer) == nullptr) return ge::GRAPH_FAILED; } while (0)
#define OPS_CHECK_NULL_WITH_CONTEXT(context, pointer) OP_CHECK_NULL_WITH_CONTEXT(context, pointer)
#define CUBE_INNER_ERR_REPORT(...) OP_LOGE(__VA_ARGS__)
#define VECTOR_INNER_ERR_REPORT_TILIING(...) OP_LOGE(__VA_ARGS__)
#define OPS_REPORT_CUBE_INNER_ERR(...) OP_LOGE(__VA_ARGS__)
#define OPS_REPORT_VECTOR_INNER_ERR(...) OP_LOGE(__VA_ARGS__)
#define likely(test) (test)
#define unlikely(test) (test)
