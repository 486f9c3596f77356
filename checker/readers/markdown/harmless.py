"""The words that may follow a value without changing it. Any other word there keeps a statement from being proved."""

import re


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# What is counted, and how it is described. The word after one of these must be harmless too.
_NOUNS = _words(
    """array attention bank batch beat bin block branch bucket buffer byte cache card case cell channel children chip
    chunk clock column compute copy core cpu cube cycle data device digit dimension disk element entry expert feature
    field file float fragment frame gpu group head host image index indices input instruction item iteration kernel key
    lane layer level line link list load loop machine matrices matrix memory message micro microbatch model network node
    operation output packet padding page parameter partition pass path people pipeline pixel point process query queue
    rank read record register replica request round row sample scalar segment sequence server shard slice slot stage
    step store stream strip task tensor test thread tile token transfer trip unit user value vector vertices warp wave
    weight worker write
    accelerator access account activation address allocation area bandwidth band base batch board body border boundary
    budget bus byte call capacity chain client cluster code connection consumer content context cost count delay depth
    descriptor die document edge embedding end engine event figure flag footprint format gradient grid hardware header
    heap height hop interval job latency launch length lookup mask metadata method offset operand overhead pass payload
    period pointer pool port position prefix producer protocol quota rack range rate region result room run scratch
    section session setup side size socket space speed stack startup state storage stride structure system table tail
    term text throughput time tail traffic transaction type volume width window wire word work workspace"""
)
_DESCRIPTIONS = _words(
    """active again aggregate alone already also altogether always apiece apart available big combined complete
    concurrent consecutive contiguous currently deep directly distinct each either equal everywhere exactly fixed free
    full global here high identical independent indeed itself just large local logical long naturally needed now only
    overall parallel physical precisely raw required resident respectively separate shared simply small square still
    actual additive bidirectional binary common constant dedicated dense double-buffered duplex dynamic
    effective empty entire everything final first flat float fresh half-open idle inner instead integer last later
    main modern new next nominal normal off-chip on-chip outer overall peak plain private raw read-only real right
    same second single sparse standard static straight sustained systolic theoretical thick typical uniform upfront
    tall there throughout today together too total unchanged unique usable used valid whole wide x"""
)
# A verb, a pronoun or a conjunction starts a part of the sentence that is not about the value.
_NEW_PART = _words(
    """a an the this that these those it its we our you your they their one i all both every no nothing none
    which who whose what where why how because since so thus hence therefore but though although whereas yet then else
    is are was were be being been has have had do does did can cannot could may might must shall should will would
    don't doesn't isn't won't can't e.g i.e see cf note above below as like via using according based due regardless
    irrespective assuming given provided giving making leaving meaning yielding resulting matching ensuring including
    hold fit give get make take use need set keep go run stay remain follow apply cover mean show work suffice split
    share serve handle form fill leave occupy cost come add yield choose pick return
    skip fall call check compute allocate reserve send fetch pad cut divide
    everyone anything nobody something them he she us
    accept arrive become begin belong carry contain correspond depend determine enter exist feed find grow happen imply
    lie live load look match occur offer produce provide put reach receive reduce reflect require result say scale seem
    sit stand start support tell try wait
    accepted achieved applied assigned assumed built cached collected configured consumed copied created
    distributed exchanged executed expected generated included issued launched made mapped observed occupied
    packed placed produced provided queued received recorded reported requested reused run scheduled
    seen selected served
    spent spread supported touched verified
    allocated calculated called chosen computed counted declared defined derived described discussed expressed fetched
    found held introduced kept known listed loaded measured mentioned moved named noted obtained processed published
    reserved sent shown specified stated stored taken transferred written"""
)
PREPOSITIONS = _words(
    """across after against along among at before between by during for from in inside into of on onto per through to
    upon with within without"""
)
DETERMINERS = _words("a an the this that these those its our your their each every all any both either one which")
# What a preposition may take with no article.
_OBJECTS = _words(
    """advance code construction contrast convention course default definition design detail effect example fact flight
    general hardware instance length now once order particular practice production reference rest second short
    simplicity size software sum that time turn width"""
)
_OF_A_KIND = re.compile(r"(?!add|hundred|exceed|sav|miss|remain)[a-z]{2,}(?:ed|ing|al|ic|ive|ble|ary|[ae]nt|ous)")
_PLURAL = re.compile(r"[a-z-]{2,}[^sui\W]s")
# These end as plurals do, but they scale a number, measure it in a unit that we do not know, or compare it.
_NO_COUNT = re.compile(
    r"(?:ten|hundred|thousand|\w*illion|lakh|crore|dozen|score|pair|halve|third|quarter|\w+th|percent|day|week|month"
    r"|year|decade|min|meg|gig|kilo\w*|milli\w*|micro|nano\w*|\w+ward|\w+about|top|double|triple|exceed|perhap"
    r"|sometime|multiple|fail|bound|approximate|\w+estimate|\w+state|\w+count)s"
)
_PROPER = re.compile(r"[A-Z][A-Za-z]{2,}|AI|IO|UB|GM|[A-Za-z]+\d\w*")
_SCALES = re.compile(r"(?i)thousand|\w+illion|[kmgt]i?(?:b|bs|bit|flops?|ops?)|[kmgt]il")

_MEASURE = "个块行列次条核层轮片份段组路张台位项步级页拍趟遍批种颗根卡帧维点波包跳名人倍"
_CHINESE_NOUNS = (
    "元素|线程|字|周期|节点|样本|请求|通道|进程|设备|用例|参数|数据|内存|显存|缓存|空间|带宽|容量|像素|分片|分块|大小"
)
_CHINESE_NEW_PART = (
    "[是为即就则都均也又可能会将被把由用来去按在对与和及并而但且所表得给求算作做下中里处只仅共需有其这该此因故使让等恒总取设已"
    "正刚恰才便的时从向于每各同无直]|以(?![上下内外前后])|不(?![到止足满够等成对])|计算|估算|估计|成立|决定|确定|进行"
    "|导致|说明"
    "|意味|代表|固定|保持|始终|满足|符合|适用|相同|一致|属于|给出|推[出导得]|定义|分配|切分|划分|存[放储]|申请|预留|占"
    "|配置|参见|见"
    "|如|描述|控制|限制|参与|处理|执行|传输|搬运|读|写|放|实现|完成|衡量|度量|记|称|公式|场景|情[况形]|条件|之和|必须"
    "|应|要|通过"
    "|根据|依|随|默认|全|整体|本|单位|包[含括]|组成|构成|采用|选|保证|确保|避免|我们|它|最[好优佳]|足[够以]|走"
    "|开[启销]|启[用动]"
    "|代入|带入|反映|体现|刻画|越|近似|估|影响|提供|支持|覆盖|容纳|存在|产生|生成|形成|返回|输[入出]|发[送生]|接收"
    "|加载|载入|写入"
    "|分[成为别给到布]|拆|切|排|补|填|映射|调[用度整]|运行|工作|并行|复用|共享|负责|承担|消耗|花费|耗|开销|延迟|时延"
    "|总计|合计|整|起始"
    "|首先|然后|接着|再(?![加减乘除])|先|还(?![多少要差])|却|若|如果|当|比较|校验|检查|判断|验证|保存|保留|维护|更新"
    "|传|换算|转换|称为|记为"
)
_CHINESE_COUNTED = re.compile(f"[{_MEASURE}](?:{_CHINESE_NOUNS}|[{_MEASURE}])?|{_CHINESE_NOUNS}")
_CHINESE = re.compile(f"[{_MEASURE}]|{_CHINESE_NOUNS}|{_CHINESE_NEW_PART}")
# Chinese has no spaces, so a run that starts harmlessly may still go on to change the number.
_CHINESE_CHANGE = re.compile(
    r"^.{0,4}?(?:[多余半]$|不[到止足]|有余|出头|上下|开外|封顶|之[上下外前后]|以[外前后]|除外|附近|为[上下]?限|为止)"
    r"|^的.{0,4}(?:倍|一半|分之|方$|方根|[对倒约因]数|基础上)|^[作即]?[为是].{0,4}[上下][限界]"
)


def is_counted(word: str) -> bool:
    """Whether the word only names what a number counts: "tiles", "个"."""
    if not word.isascii():
        return bool(_CHINESE_COUNTED.fullmatch(word))
    lower = word.lower()
    if _NO_COUNT.fullmatch(lower) or _SCALES.fullmatch(lower) or lower in _NEW_PART:
        return False
    return lower in _NOUNS or bool(_PLURAL.fullmatch(lower) or _PROPER.fullmatch(word))


def is_description(word: str, following: str = "") -> bool:
    """Also a participle or an adjective of a kind before what is counted, as in "4 sorted lists"."""
    return word.lower() in _DESCRIPTIONS or (bool(_OF_A_KIND.fullmatch(word)) and is_counted(following))


def starts_new_part(word: str) -> bool:
    if word.isascii():
        return word.lower() in _NEW_PART
    return bool(word == "后" or _CHINESE.match(word)) and not _CHINESE_CHANGE.search(word)


def is_object(word: str) -> bool:
    """Whether a preposition with no article may take it, as in "in total" and "for decoding"."""
    return word.lower() in _OBJECTS or word.endswith("ing") or is_counted(word) or is_description(word)
