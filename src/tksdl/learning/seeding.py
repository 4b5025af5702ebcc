"""Make any estimator repeatable."""

from typing import Any


def seeded(estimator: Any, random_state: Any) -> Any:
    """Set every `random_state` of an estimator, also those inside a pipeline."""
    names = [name for name in estimator.get_params() if name.split("__")[-1] == "random_state"]
    return estimator.set_params(**dict.fromkeys(names, random_state))
