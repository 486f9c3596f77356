"""The source of the helper functions that a printed Python module may need. `$name` refers to another helper."""

HOMES = {
    **dict.fromkeys(("floor", "ceil", "trunc", "pi"), "math"),
    "Fraction": "fractions",
    "Decimal": "decimal",
    "localcontext": "decimal",
    "cache": "functools",
}

HELPERS = {
    "exact": '''
        def $exact(number):
            """The number as it is written, so that 0.1 is 1/10."""
            return $Fraction($str(number))
    ''',
    "no_value": """
        def $no_value():
            raise $ValueError("the formula has no value for these inputs")
    """,
    "align_up": """
        def $align_up(x, a):
            return $ceil($Fraction(x, a)) * a
    """,
    "align_down": """
        def $align_down(x, a):
            return $floor($Fraction(x, a)) * a
    """,
    "trunc_div": """
        def $trunc_div(x, y):
            return $trunc($Fraction(x, y))
    """,
    "trunc_mod": """
        def $trunc_mod(x, y):
            return x - y * $trunc_div(x, y)
    """,
    "wrap": """
        def $wrap(x, lowest, bits):
            return (x - lowest) % 2**bits + lowest
    """,
    "run_loop": """
        def $run_loop(goes_on, step, state):
            while goes_on(*state):
                state = step(*state)
            return state
    """,
    "through": """
        def $through(first, last):
            return $range($ceil(first), $floor(last) + 1)
    """,
    "enum": '''
        def $enum(value, name):
            """The value, also equal to the string that spells its name."""
            equals = {"__eq__": lambda _, it: it in (value, name), "__ne__": lambda _, it: it not in (value, name)}
            return $type("Member", ($type(value),), equals)(value)
    ''',
    "precisely": '''
        def $precisely(function, *numbers):
            """Exact where the result is a plain fraction, such as log2(8), and else right to 70 digits."""
            with $localcontext() as context:
                context.prec = 80
                result = $Fraction(function(*($Decimal(it.numerator) / it.denominator for it in numbers)))
            plain = result.limit_denominator(10**20)
            return plain if $abs(plain - result) * 10**70 <= $abs(result) else result
    ''',
    "power": """
        def $power(x, y):
            return $Fraction(x) ** y if y.denominator == 1 else $precisely($pow, x, y)
    """,
    "sqrt": """
        def $sqrt(x):
            return $precisely($Decimal.sqrt, x)
    """,
    "exp": """
        def $exp(x):
            return $precisely($Decimal.exp, x)
    """,
    "log": """
        def $log(x, *base):
            return $precisely(lambda x, *base: x.ln() / (base[0].ln() if base else 1), x, *base)
    """,
    "log2": """
        def $log2(x):
            return $log(x, 2)
    """,
    **{
        function: f"""
            def ${function}(x):
                import math

                return $Fraction(math.{function}(x))
        """
        for function in ("sin", "cos")
    },
}
