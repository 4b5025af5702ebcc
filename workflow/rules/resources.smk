# What each job asks a cluster for.

from tksdl.plan.needs import decoding_needs, job_needs


def needs(stage="summary"):
    """A rule's `resources`: memory and run time from the size of the data, doubled on each retry."""

    def of_step(step, wildcards):
        account = step.lineage["images"].folder / "account.json"
        if stage == "images" or not account.exists():  # Snakemake asks again once it does.
            found = step.all_settings["images"]["files"]
            return decoding_needs(found["count"], found["bytes"])
        return job_needs(stage, Sizes(step.all_settings, read_account(account)), wildcards)

    def resource(name):
        def find(wildcards, attempt):
            own = wildcards.get("step")
            steps = [PLAN.steps[own]] if own else PLAN.images.values()
            first_try = max(getattr(of_step(step, wildcards), name) for step in steps)
            return first_try * 2 ** (attempt - 1)

        return find

    return {name: resource(name) for name in ("mem_mb", "runtime")}


def tile_threads(wildcards):
    """Only AIRM's tiles take long enough to gain from threads."""
    return 8 if settings(wildcards)["distances"]["metric"]["name"] == "airm" else 1
