"""The keys of a rule file. `python -m checker.readers.rule_file.schema` prints them as a JSON Schema."""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, InstanceOf, WithJsonSchema
from pydantic.json_schema import GenerateJsonSchema

from checker.readers.rule_file.tree import YamlList, YamlScalar

Key = Annotated[InstanceOf[YamlScalar], WithJsonSchema({"type": "string"})]
Value = Annotated[InstanceOf[YamlScalar], WithJsonSchema({"type": ["string", "number", "boolean"]})]
Items = Annotated[InstanceOf[YamlList], WithJsonSchema({"type": "array"})]
Several = Annotated[
    list[Value],
    BeforeValidator(
        lambda value: [value] if isinstance(value, str) else value, json_schema_input_type=Value | list[Value]
    ),
]


def _key(description: str) -> Any:
    return Field(default=None, description=description)


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Named(Spec):
    unit: Value | None = _key("The name's dimension, and what its bare number means: `B`, `us`, `GB/s`.")
    aka: Several | None = _key("Other spellings, which may hold spaces.")


class Input(Named):
    """A name that ranges over values."""

    range: Value | None = _key("Both ends included: `1..4096`, `1..2^30`, or `1..` for no upper end.")
    step: Value | None = _key("The distance between values, counted from the lower end.")
    values: list[Value] | None = _key("The numbers, words or Booleans that it may be.")
    type: Literal["int", "integer", "real", "float", "bool"] | None = _key(
        "A range is of integers unless it is `real`."
    )


class Constant(Named):
    """A name with one value."""

    value: Value = Field(description="A number, perhaps with a unit: `128 MiB`.")


class CaseSpec(Spec):
    """Either `when` with `then`, or `otherwise`."""

    when: Value | None = _key("The condition under which this case applies.")
    then: Value | None = _key("The value then. A string needs two pairs of quotes: \"'resident'\".")
    otherwise: Value | None = _key("The value where no other case applies.")


class Quantity(Named):
    """A name that is computed. With no formula, the first code entry that gives it defines it."""

    formula: Value | None = _key("An expression over the other names.")
    cases: list[CaseSpec] | None = _key("Unordered cases. Gaps, and overlaps that disagree, are findings.")


class RuleSpec(Spec):
    """Either `holds`, or `of` with one property."""

    says: Value | None = _key("The rule in words, for reports.")
    holds: Value | None = _key("A condition that is true for every input.")
    of: Value | None = _key("The expression that the property is about.")
    independent_of: Several | None = _key("Inputs that do not change it.")
    increasing_in: Several | None = _key("Inputs along which it never falls.")
    decreasing_in: Several | None = _key("Inputs along which it never rises.")
    continuous_in: Several | None = _key("Inputs along which it has no jump above `within`.")
    smooth_in: Several | None = _key("Integer inputs along which neighbouring values differ by at most `within`.")
    jumps_at: Value | None = _key("A condition at whose flip it is meant to jump.")
    within: Value | None = _key("A share of the smaller magnitude (`1%`), or an amount (`1 B`).")
    when: Value | None = _key("The inputs to which the rule applies.")
    severity: Literal["error", "warning", "note"] | None = _key("That of a violation. The default is `error`.")


class GivenSpec(Spec):
    """What an expression in the code stands for."""

    value: Value | Items = Field(description='A formula, `obj(a=A)`, a tuple, a list, `None` or `load("a.json")`.')
    type: Value | None = _key("Its C++ type, where no file that is found declares it: `int32_t`, `float`.")


class Code(Spec):
    """Python, C++ or a data file that must agree with the rule file. It is read, never run."""

    file: Value = Field(description="Its path from the project folder.")
    stubs: Several | None = _key("Files that stand in for missing headers or modules, or the sets `cann` and `cuda`.")
    setup: Several | None = _key("Statements in the file's language that run before `call`.")
    call: Value | None = _key("An expression in the file's language. Without one, `gives` reads file-level constants.")
    inside: Value | None = _key("In place of `call`, a function whose formulas `gives` reads on their own.")
    gives: dict[Key, Value] = Field(description="Each name, and the code's expression for it.")
    given: dict[Key, Value | Items | GivenSpec] | None = _key("Expressions in the code, and what each stands for.")
    search: Several | None = _key("More folders in which to look for imports and includes.")
    when: Value | None = _key("The inputs to which this entry applies.")
    within: Value | None = _key("The difference that is accepted: `0.1%` or `1 B`.")


class DocumentSpec(Spec):
    """Markdown whose statements are checked."""

    path: Value = Field(description="A path or glob, perhaps with `#heading` for one section.")
    names: dict[Key, Value] | None = _key("Spellings that hold only there, and the name that each means.")
    when: Value | None = _key("What that text takes for granted.")
    ignore: Several | None = _key("Statements that hold one of these texts are skipped.")


class RuleFile(Spec):
    """One model: its names, its rules, and the code and documents that must agree with them."""

    model_config = ConfigDict(title="specproof rule file")

    include: Several | None = _key("Rule files whose names, functions and assumptions hold here too.")
    docs: list[Value | DocumentSpec] | Value | None = _key("The documents to check. The default is Markdown in specs/.")
    inputs: dict[str, Value | list[Value] | Input] | None = _key("Each a range, a list of values, or `bool`.")
    constants: dict[str, Value | Constant] | None = _key("Each a number, perhaps with a unit.")
    functions: dict[str, Value] | None = _key("`name(x, y): formula`, for formulas and documents.")
    assume: Several | None = _key("Conditions that narrow the inputs for every check.")
    quantities: dict[str, Value | Quantity | None] | None = _key("Each a formula over the other names.")
    rules: dict[str, RuleSpec] | None = _key("Properties that the formulas and the code must have.")
    code: list[Code] | None = _key("The code to check.")


class _ForEditors(GenerateJsonSchema):
    """With no titles or null defaults, which editors would show and insert."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])


def json_schema() -> str:
    schema = RuleFile.model_json_schema(schema_generator=_ForEditors)
    return json.dumps({"$schema": _ForEditors.schema_dialect, **schema}, indent=2, ensure_ascii=False)


if __name__ == "__main__":
    print(json_schema())
