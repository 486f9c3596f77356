"""The words that name a function of mathematics, whether or not the grammar knows it."""

from checker.readers.prose.lexicon.harmless import word_set

FUNCTIONS = word_set(
    "arg argmax argmin cos cosh det erf exp gcd gelu lcm lg lim ln log max min mod relu sigmoid silu sin sinh softmax"
    " softplus sum tan tanh tr"
)
