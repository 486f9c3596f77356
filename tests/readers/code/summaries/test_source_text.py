import pytest

from checker.readers.code.summaries.source_text import words_of


@pytest.mark.parametrize(
    ("source", "last"),
    [
        ("self.cfg.get('heads', 8)", "heads"),
        ("getattr(cfg, 'heads', 8)", "heads"),
        ("cfg['heads']", "heads"),
        ("x.shape[0]", "shape_0"),
        ("Base::CeilDiv(static_cast<int>(a), f(b))", "CeilDiv"),
        ("cfg.solver.lower()", "solver"),
        ("shape == nullptr", "shape"),
        ("info_->ubSize", "ubSize"),
    ],
)
def test_an_expression_is_named_by_its_last_word(source, last):
    assert words_of(source)[-1] == last
