"""The examples with a model of the hidden cards, and with a real language model."""

import pytest

pytest.importorskip("torch")
pytestmark = pytest.mark.slow


def test_a_model_learns_where_the_hidden_cards_are():
    pytest.importorskip("pyarrow")
    from examples.models import hidden_cards

    learnt, by_hand_sizes = hidden_cards.main(games=10_000, epochs=1)
    assert learnt < by_hand_sizes - 0.05


def test_a_language_model_picks_legal_moves_and_forfeits_if_it_may_chat():
    pytest.importorskip("transformers")
    from examples.models import language_model

    model = "distilbert/distilgpt2"
    assert language_model.main("schafkopf", model, deals=1).forfeits == 0
    chatty = language_model.main("leduc", model, deals=2, free=True)
    assert chatty.forfeits > 0
    assert "which is no action" in chatty.first_forfeit
