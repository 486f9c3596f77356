import pytest

from checker.terms.evaluate import value_at
from tests.readers.code.python.harness import program, read

# What JAX gives at a = 3 and b = 2. None is an exception.
SCALARS = [
    ("jnp.minimum(a, b) + jnp.maximum(a, 7) + jnp.clip(a, max=1) + jnp.where(a > b, 10, 20)", 20),
    ("jnp.int32(a) * 2**30", -(2**30)),
    ("(jnp.array(a) > 1) * 2**30 * 2", -(2**31)),
    ("jnp.minimum(a, 2**31)", None),
    ("jnp.asarray(a) + 2**40", None),
    ("int(jnp.int32(a)) * 2**30", 3 * 2**30),
    ("int(jnp.float32(2**24) + b - 1)", 2**24),
    ("int(jnp.ceil((2**24 + a - 2) / 256))", 2**16),
    ("jnp.ceil(jnp.int32(a) / b).astype(jnp.int32) * 2**30", -(2**31)),
    ("jnp.float32(2**24) == 2**24 + a - 2", True),
    ("isinstance(jnp.sqrt(a), float)", False),
    ("jax.numpy.floor_divide(7, b) + jnp.power(b, a)", 11),
]


@pytest.mark.parametrize(("expression", "expected"), SCALARS)
def test_scalars_have_32_bits(expression, expected):
    reading = read(program(f"return {expression}", "import jax\nfrom jax import numpy as jnp"))
    assert value_at((reading.ieee or reading).values["v"], {"a": 3, "b": 2}) == expected


def test_no_width_is_known_once_the_code_changes_them():
    header = "import jax, jax.numpy as jnp\njax.config.update('jax_enable_x64', True)"
    assert "v" in read(program("return jnp.minimum(a, b)", header)).unread


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("jnp.where(b > 0, a / jnp.float32(b), 7)", 7),
        ("np.where(b == 0, 7, np.log2(b) + a // np.int64(b))", 7),
        ("np.where(a > 0, a / np.float64(b), 7)", None),
        ("np.where(b > 0, a / b, 7)", None),
    ],
)
def test_the_arm_that_where_does_not_choose_may_have_no_value(expression, expected):
    reading = read(program(f"return {expression}", "import numpy as np, jax.numpy as jnp"))
    assert value_at(reading.values["v"], {"a": 3, "b": 0}) == expected
    assert any(value_at(it.condition, {"a": 3, "b": 0}) for it in reading.failures) == (expected is None)
