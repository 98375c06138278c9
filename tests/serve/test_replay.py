import pytest

from ovkv.cli.serve.errors import ApiError
from ovkv.cli.serve.job import Admitted, Delta
from ovkv.cli.serve.replay import Replay

FIRST, OTHER_CHOICE, LATER = Delta(0, "a", [], None), Delta(1, "b", [], None), Delta(0, "c", [], None)


def test_choices_may_interleave_differently():
    replay = Replay([Admitted(), FIRST, OTHER_CHOICE])
    assert [replay.is_new(event) for event in (Admitted(), OTHER_CHOICE, FIRST, LATER)] == [False, False, False, True]


def test_other_tokens_are_not_spliced_in():
    with pytest.raises(ApiError, match="other tokens"):
        Replay([Admitted(), FIRST]).is_new(LATER)
