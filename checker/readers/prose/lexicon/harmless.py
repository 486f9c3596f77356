"""The words that may follow a value without changing it. Any other word there keeps a statement from being proved."""

from checker.readers.prose.patterns import regex


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# What is counted, and how it is described. The word after one of these must be harmless too.
_NOUNS = word_set(
    """
    accelerator access account activation address allocation area array attention band bandwidth bank base batch beat
    bin block board body border boundary branch bucket budget buffer bus byte cache call capacity card case cell chain
    channel children chip chunk client clock cluster code column compute connection consumer content context copy core
    cost count cpu cube cycle data delay depth descriptor device die digit dimension disk document edge element
    embedding end engine entry event expert feature field figure file flag float footprint format fragment frame gpu
    gradient grid group hardware head header heap height hop host image index indices input instruction interval item
    iteration job kernel key lane latency launch layer length level line link list load lookup loop machine mask
    matrices matrix memory message metadata method micro microbatch model network node offset operand operation output
    overhead packet padding page parameter partition pass path payload people period pipeline pixel point pointer pool
    port position prefix process producer protocol query queue quota rack range rank rate read record region register
    replica request result room round row run sample scalar scratch section segment sequence server session setup shard
    side size slice slot socket space speed stack stage startup state step storage store stream stride strip structure
    system table tail task tensor term test text thread throughput tile time token traffic transaction transfer trip
    type unit user value vector vertices volume warp wave weight width window wire word work worker workspace write
    """
)
_DESCRIPTIONS = word_set(
    """
    active actual additive again aggregate alone already also altogether always apart apiece available bidirectional
    bidirectionally big binary combined common complete concurrent concurrently consecutive constant contiguous
    currently dedicated deep dense directly distinct double-buffered duplex dynamic each effective effectively either
    empty entire equal equally evenly everything everywhere exactly final first fixed flat float free fresh full fully
    global half-open here high identical idle indeed independent independently inner instead integer itself just large
    last later local logical long main modern naturally needed new next nominal normal now off-chip on-chip only outer
    overall parallel peak physical plain precisely private raw read-only real required resident respectively right same
    second separate sequentially shared simply simultaneously single small sparse square standard static still straight
    sustained systolic tall theoretical there thick throughout today together too total typical unchanged uniform unique
    upfront usable used valid well whole wide x
    """
)
# A verb, a pronoun or a conjunction starts a part of the sentence that is not about the value.
_NEW_PART = word_set(
    """
    a above accept accepted according achieved add all allocate allocated although an anything applied apply are arrive
    as assigned assumed assuming based be because become been begin being belong below both built but cached calculated
    call called can can't cannot carry cf check choose chosen collected come compute computed configured consumed
    contain copied correspond cost could counted cover created cut declared defined depend derived described determine
    did discussed distributed divide do does doesn't don't due e.g else ensuring enter every everyone exchanged executed
    exist expected expressed fall feed fetch fetched fill find fit follow form found generated get give given giving go
    grow had handle happen has have he held hence hold how i i.e imply included including introduced irrespective is
    isn't issued it its keep kept known launched leave leaving lie like listed live load loaded look made make making
    mapped match matching may mean meaning measured mentioned might moved must named need no nobody none note noted
    nothing observed obtained occupied occupy occur offer one our packed pad pick placed processed produce produced
    provide provided published put queued reach receive received recorded reduce reflect regardless remain reported
    requested require reserve reserved result resulting return reused run say scale scheduled see seem seen selected
    send sent serve served set shall share she should show shown since sit skip so something specified spent split
    spread stand start stated stay stored suffice support supported take taken tell that the their them then therefore
    these they this those though thus touched transferred try us use using verified via wait was we were what where
    whereas which who whose why will won't work would written yet yield yielding you your
    """
)
PREPOSITIONS = word_set(
    """
    across after against along among at before between by during for from in inside into of on onto per through to upon
    with within without
    """
)
DETERMINERS = word_set("a an the this that these those its our your their each every all any both either one which")
# What a preposition may take with no article.
_OBJECTS = word_set(
    """
    advance code construction contrast convention course default definition design detail effect example fact flight
    general hardware instance length now once order particular practice production reference rest second short
    simplicity size software sum that time turn width
    """
)
_OF_A_KIND = regex(r"(?!add|hundred|exceed|sav|miss|remain)[a-z]{2,}(?:ed|ing|al|ic|ive|ble|ary|[ae]nt|ous)")
_CALCULATES = regex(
    "add|align|cap|clamp|cub|decreas|discount|divid|doubl|exceed|halv|increas|invert|multipl|negat|pad|quadrupl|rais"
    "|reduc|round|scal|squar|subtract|tripl|truncat"
)
_PLURAL = regex(r"[a-z-]{2,}[^sui\W]s")
# These end as plurals do, but they scale a number, measure it in a unit that we do not know, or compare it.
_NO_COUNT = regex(
    r"(?:ten|hundred|thousand|\w*illion|lakh|crore|dozen|score|pair|halve|third|quarter|\w+th|percent|day|week|month"
    r"|year|decade|min|meg|gig|kilo\w*|milli\w*|micro|nano\w*|\w+ward|\w+about|top|double|triple|exceed|perhap"
    r"|sometime|multiple|fail|bound|approximate|\w+estimate|\w+state|\w+count)s"
)
_PROPER = regex(r"[A-Z][A-Za-z]{2,}|AI|IO|UB|GM|[A-Za-z]+\d\w*")
_SCALES = regex(r"(?i)more|less|fewer|extra|half|dozen|thousand|\w+illion|[kmgt]i?(?:b|bs|bit|flops?|ops?)|[kmgt]il")

_MEASURE = "个块行列次条核层轮片份段组路张台位项步级页拍趟遍批种颗根卡帧维点波包跳名人倍"
_CHINESE_NOUNS = (
    "元素|线程|字|周期|节点|样本|请求|通道|进程|设备|用例|参数|数据|内存|显存|缓存|空间|带宽|容量|像素|分片|分块|大小"
)
_CHINESE_NEW_PART = (
    "[是为即就则都均也又可能会将被把由用来去按在对与和及并而但且所表得给求算作做下中里"
    "处只仅共需有其这该此因故使让等恒总取设已正刚恰才便的时从向于每各同无直]|以(?![上下内外前后])"
    "|不(?![到止足满够等成对])|计算|估算|估计|成立|决定|确定|进行|导致|说明|意味|代表|固定|保持|始终|满足|符合|适用"
    "|相同|一致|属于|给出|推[出导得]|定义|分配|切分|划分|存[放储]|申请|预留|占|配置|参见|见|如|描述|控制|限制|参与"
    "|处理|执行|传输|搬运|读|写|放|实现|完成|衡量|度量|记|称|公式|场景|情[况形]|条件|之和|必须|应|要|通过|根据|依|随"
    "|默认|全|整体|本|单位|包[含括]|组成|构成|采用|选|保证|确保|避免|我们|它|最[好优佳]|足[够以]|走|开[启销]"
    "|启[用动]|代入|带入|反映|体现|刻画|越|近似|估|影响|提供|支持|覆盖|容纳|存在|产生|生成|形成|返回|输[入出]"
    "|发[送生]|接收|加载|载入|写入|分[成为别给到布]|拆|切|排|补|填|映射|调[用度整]|运行|工作|并行|复用|共享|负责"
    "|承担|消耗|花费|耗|开销|延迟|时延|总计|合计|整|起始|首先|然后|接着|再(?![加减乘除])|先|还(?![多少要差])|却|若"
    "|如果|当|比较|校验|检查|判断|验证|保存|保留|维护|更新|传|换算|转换|称为|记为"
    "|留|远|[高低大小优快慢]于|超出|达到|受|接近|决|提升|降低|减少|增[加长]|变|充分|合适|较|比|很|太|更|主要"
    "|一[般起次]|通常"
)
_CHINESE_COUNTED = regex(f"[{_MEASURE}](?:{_CHINESE_NOUNS}|[{_MEASURE}])?|{_CHINESE_NOUNS}")
_CHINESE = regex(f"[{_MEASURE}]|{_CHINESE_NOUNS}|{_CHINESE_NEW_PART}")
# Chinese has no spaces, so a run that starts harmlessly may still go on to change the number.
_CHINESE_CHANGE = regex(
    r"^.{0,4}?(?:[多余半]$|不[到止足]|有余|出头|上下|开外|封顶|之[上下外前后]|以[外前后]|除外|附近|为[上下]?限|为止)"
    r"|^(?:及其|倍[于多]|次[方幂]|对$)|^的.{0,4}(?:倍|一半|分之|方$|方根|[对倒约因]数|基础上)"
    r"|^[作即]?[为是].{0,4}[上下][限界]"
)


def is_counted(word: str) -> bool:
    """Whether the word only names what a number counts: "tiles", "个"."""
    if not word.isascii():
        return bool(_CHINESE_COUNTED.fullmatch(word))
    lower = word.lower()
    if _NO_COUNT.fullmatch(lower) or _SCALES.fullmatch(lower) or starts_new_part(lower):
        return lower in _NOUNS
    return lower in _NOUNS or bool(_PLURAL.fullmatch(lower) or _PROPER.fullmatch(word))


def is_description(word: str, following: str = "") -> bool:
    """Also a participle or an adjective of a kind before what is counted, as in "4 sorted lists"."""
    return word.lower() in _DESCRIPTIONS or (bool(_OF_A_KIND.fullmatch(word)) and is_counted(following))


def is_state(word: str) -> bool:
    """A participle after a unit or what is counted, as in "80 GB installed", unless it names a calculation."""
    return word.endswith("ed") and not _CALCULATES.match(word)


def starts_new_part(word: str) -> bool:
    if word.isascii():
        stem = word.lower().removesuffix("s")
        return word.lower() in _NEW_PART or (stem in _NEW_PART and stem not in _NOUNS)
    return bool(word == "后" or _CHINESE.match(word)) and not _CHINESE_CHANGE.search(word)


def is_object(word: str) -> bool:
    """Whether a preposition with no article may take it, as in "in total" and "for decoding"."""
    return word.lower() in _OBJECTS or word.endswith("ing") or is_counted(word) or is_description(word)
