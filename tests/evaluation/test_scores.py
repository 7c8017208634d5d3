import pytest

from assistant.evaluation.scores import Run, pass_hat, summarise


def runs_of(name, *, passed, failed):
    return [Run(name)] * passed + [Run(name, faults=["no voucher"])] * failed


RUNS = [
    *runs_of("always", passed=3, failed=0),
    *runs_of("mostly", passed=2, failed=1),
    *runs_of("never", passed=0, failed=3),
]


@pytest.mark.parametrize(("k", "expected"), [(1, 5 / 9), (2, 4 / 9), (3, 1 / 3)])
def test_pass_k_is_the_chance_that_k_runs_all_pass(k, expected):
    assert pass_hat(RUNS, k) == pytest.approx(expected)


def test_wrong_money_fails_a_run_and_counts_once_for_it():
    runs = [Run("a", money_faults=["not allowed", "over the threshold"], steps=2), Run("a", steps=3)]
    summary = summarise(runs, model="any", k=2)
    assert (summary["pass_1"], summary["pass_k"]) == (0.5, 0)
    assert (summary["wrong_money_runs"], summary["steps"]) == (1, 5)
