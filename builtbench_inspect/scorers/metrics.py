"""The figures at the top of a log. They see every epoch, and average the epochs themselves."""

from math import nan

from inspect_ai.scorer import Metric, SampleScore, Value, metric

from builtbench_inspect.naming import in_builtbench

_SHARES = {
    "unreadable": "unreadable",
    "errors": "error",
    "refusal": "refusal",
    "cut_off": "cut off",
    "out_of_budget": "out of budget",
}


@metric(scores="unreduced")
@in_builtbench
def balanced_score() -> Metric:
    """The family-balanced mean over originals that got a reply, with its 95% interval."""

    def compute(scores: list[SampleScore]) -> Value:
        from builtbench.stats.balanced import Result, balanced_mean

        results = [
            Result(
                str(sample.sample_id),
                item["track"],
                item["family"],
                item["cluster"],
                sample.score.as_float(),
            )
            for sample in scores
            if (item := sample.sample_metadata)
            and item["variant"] == "original"
            and sample.score.reason != "error"
        ]
        mean, low, high = balanced_mean(results) if results else (nan, 0, 1)
        return {"mean": mean, "ci_low": low, "ci_high": high}

    return compute


@metric(scores="unreduced")
@in_builtbench
def unanswered() -> Metric:
    """The share of all runs that gave no answer, by cause."""

    def compute(scores: list[SampleScore]) -> Value:
        reasons = [sample.score.reason for sample in scores]
        return {name: reasons.count(r) / max(len(reasons), 1) for name, r in _SHARES.items()}

    return compute
