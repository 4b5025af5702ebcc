# The plan, and the functions through which rules find their files in it.

import json
import sys
import time
from functools import cache

from tksdl.errors import InputError
from tksdl.plan.experiment import SOURCES, Experiment
from tksdl.plan.failures import causes_since
from tksdl.plan.pieces import overlap, pieces, span
from tksdl.plan.request import current_request
from tksdl.plan.sizes import Sizes
from tksdl.settings.config import Config

try:
    PLAN = Experiment(Config.parse(config, "config"))
except InputError as error:
    sys.exit(str(error))

STARTED = time.time()
OUT = PLAN.folder
RECORD = f"{OUT}/run.json"
ROOT = Path(str(workflow.current_basedir)).parents[1]
ENVIRONMENT = str(ROOT / "envs/environment.yaml")


onerror:
    print(causes_since(STARTED, PLAN.folder), file=sys.stderr)


wildcard_constraints:
    step=r"[\w-]+",
    dataset=r"[\w-]+",
    rows=r"\d+-\d+",
    columns=r"\d+-\d+",
    repeats=r"\d+-\d+",


def request(wildcards):
    executing = workflow.is_main_process and workflow.executor_plugin and not workflow.dryrun
    try:
        return current_request(PLAN, executing=bool(executing), scratch=workflow.snakemake_tmp_dir)
    except InputError as error:
        sys.exit(str(error))


def settings(wildcards):
    return PLAN.steps[wildcards.step].all_settings


def span_of(name):
    return lambda wildcards: span(wildcards[name])


def files(step):
    """All of a step's outputs. How many there are is known once its images are decoded."""
    if step.stage in ("images", "splits", "kernel"):
        return [f"{step.folder}/{step.stage}.h5"]
    account = checkpoints.images.get(step=step.lineage["images"].name).output.account
    return [
        f"{step.folder}/{piece}.h5"
        for piece in pieces(step.stage, Sizes(step.all_settings, read_account(account)))
    ]


@cache
def read_account(path):
    return json.loads(Path(path).read_bytes())


def upstream(stage, piece=None):
    """One file of the step in `stage` that a job's own step comes from."""

    def find(wildcards):
        name = wildcards[piece] if piece else stage
        return f"{PLAN.steps[wildcards.step].lineage[stage].folder}/{name}.h5"

    return find


def all_upstream(stage):
    return lambda wildcards: files(PLAN.steps[wildcards.step].lineage[stage])


def shards_of_tile(wildcards):
    tile = f"{wildcards.rows}_{wildcards.columns}"
    return [shard for shard in all_upstream("grcm")(wildcards) if overlap(Path(shard).stem, tile)]


def source_of_method(wildcards):
    stage = SOURCES[settings(wildcards)["predictions"]["input"]]
    if stage == "codes":  # cut into the same batches
        return [upstream(stage, "repeats")(wildcards)]
    return all_upstream(stage)(wildcards)


def outputs_of(stage, results=PLAN.results):
    """A stage's files for all results, or for those of the job's data set."""

    def find(wildcards):
        steps = PLAN.steps_of(stage, results, wildcards.get("dataset"))
        return [file for name in steps for file in files(PLAN.steps[name])]

    return find
