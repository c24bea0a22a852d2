import pytest

import cardenvs


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 3}, "'players' accepts 4 or 5, not 3"),
        ({"rounds": 1001}, "'rounds' accepts 1 to 1,000"),
        ({"contracts": ()}, "'contracts' accepts one or more of sauspiel"),
        ({"contracts": "solo"}, "'contracts' accepts .*a list"),
        ({"contracts": ["ramsch"]}, "'contracts' accepts"),
        ({"defenders_free_at": 32}, "'defenders_free_at' accepts 30 or 31"),
        ({"tariff": {"solo": 0.5}}, "'tariff.solo' accepts 0 to 1,000"),
        ({"tariff": {"wenz": 30}}, "unknown option 'tariff.wenz'.*tariff.solo"),
        ({"stock": True, "all_pass": "ramsch"}, "'stock' needs all_pass='throw_in'"),
        ({"ranks": "A"}, "'ranks' accepts two or more of the ranks ATKOU987"),
        ({"ranks": "987"}, "'ranks' accepts .*not only 9, 8 and 7"),
        ({"ranks": "AAT"}, "'ranks' accepts .*each once"),
        ({"ranks": "A10K"}, "'ranks' accepts"),
        ({"ranks": ["A", "T"]}, "'ranks' accepts"),
        ({"stock_doubles": True}, "'stock_doubles' needs stock"),
        ({"stock": True, "stock_doubles": True, "rounds": 33}, "at most 32 rounds"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        cardenvs.load("schafkopf", **options)


def test_a_tariff_replaces_only_the_prices_that_it_names():
    rules = cardenvs.load("schafkopf", tariff={"solo": 60}).rules
    assert (rules["tariff"]["solo"], rules.tariff.sauspiel) == (60, 10)


def test_ranks_may_come_in_any_order_and_case():
    assert cardenvs.load("schafkopf", ranks="oTa") == cardenvs.load("schafkopf", ranks="ATO")
