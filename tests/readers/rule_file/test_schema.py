import json

import pytest
import yaml
from jsonschema import Draft202012Validator

from checker.readers.rule_file.schema import json_schema
from tests.programs import CHECKOUT

SHIPPED = json.loads((CHECKOUT / "schema/rules.schema.json").read_text(encoding="utf-8"))
RULE_FILES = sorted([*CHECKOUT.glob("rules/*.yaml"), *CHECKOUT.glob("examples/*/rules/*.yaml")])


def test_the_shipped_schema_is_current():
    remedy = "run: python -m checker.readers.rule_file.schema > schema/rules.schema.json"
    assert json.loads(json_schema()) == SHIPPED, remedy
    Draft202012Validator.check_schema(SHIPPED)


def test_every_key_is_described():
    keys = [key for model in (SHIPPED, *SHIPPED["$defs"].values()) for key in model["properties"].values()]
    assert all(key["description"] for key in keys)


@pytest.mark.parametrize("file", RULE_FILES, ids=lambda file: file.relative_to(CHECKOUT).as_posix())
def test_it_accepts_the_repositorys_rule_files(file):
    Draft202012Validator(SHIPPED).validate(yaml.safe_load(file.read_text(encoding="utf-8")))


@pytest.mark.parametrize("text", ["quantites: {}", "rules: {r: {hold: x}}", "code: [{file: a.py}]"])
def test_it_refuses_wrong_keys(text):
    assert not Draft202012Validator(SHIPPED).is_valid(yaml.safe_load(text))
