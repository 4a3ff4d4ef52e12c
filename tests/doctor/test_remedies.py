"""Which proposed changes of settings are kept."""

from tfcfg.base.findings import Finding, InputError, Severity
from tfcfg.doctor import with_working_changes
from tfcfg.doctor.build import Remediable


def error(code, *changes, message=""):
    return Remediable(Finding(code, Severity.ERROR, message or code), list(changes))


def kept(first, outcomes, *others):
    """The change for the first finding, given what is found after each change."""

    def recheck(change):
        found = [after for tried, after in outcomes if tried == change]
        if not found:
            raise InputError
        return found[0]

    return with_working_changes([first, *others], recheck)[0].settings


def test_the_first_change_that_works_is_kept():
    refused, useless, reworded, good = ({"a": number} for number in range(4))
    outcomes = [(useless, [error("x")]), (reworded, [error("x", message="again")]), (good, [])]
    assert kept(error("x", refused, useless, reworded, good), outcomes) == good


def test_a_change_that_trades_one_error_for_another_is_dropped():
    assert kept(error("x", {"a": 1}), [({"a": 1}, [error("y")])]) == {}


def test_an_error_that_was_there_before_is_not_the_changes_fault():
    assert kept(error("x", {"a": 1}), [({"a": 1}, [error("y")])], error("y")) == {"a": 1}


def test_the_new_errors_own_change_completes_it():
    whole = {"a+": [1, 2], "b": 3}
    outcomes = [({"a+": [1]}, [error("y", {"a+": [2], "b": 3})]), (whole, [])]
    assert kept(error("x", {"a+": [1]}), outcomes) == whole


def test_advice_that_goes_in_a_circle_is_dropped():
    outcomes = [({"a": 1}, [error("y", {"a": 2})]), ({"a": 2}, [error("x", {"a": 1})])]
    assert kept(error("x", {"a": 1}), outcomes) == {}


def test_a_change_is_not_completed_by_giving_up_the_gpu():
    outcomes = [({"a": 1}, [error("y", {"cuda.enabled": False})])]
    assert kept(error("x", {"a": 1}), [*outcomes, ({"a": 1, "cuda.enabled": False}, [])]) == {}
