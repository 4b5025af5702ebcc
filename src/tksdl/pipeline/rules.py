"""What the Snakemake rules ask of the plan: their inputs, resources and commands.

Keys, not file times, say what is out of date. So inputs are `ancient`, except those of an output
whose key has changed, which also gets a fresh file among them.
"""

import json
import os
import re
import shlex
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from tksdl.errors import InputError
from tksdl.pipeline import job, ownership, server
from tksdl.pipeline.keys import rule_digest
from tksdl.pipeline.launch import given_to, snakefile
from tksdl.pipeline.plan import Plan, Step, all_stages
from tksdl.pipeline.sizes import Needs, Sizes, span
from tksdl.pipeline.stage import CACHE, RESULTS, Output
from tksdl.plugins import reference_to
from tksdl.settings.config import Config
from tksdl.text import slug

ENVIRONMENT = snakefile().parent / "envs/environment.yaml"
CLAIMS: list[Stages] = []  # the workflows that this process runs, for `tksdl run` to show
_STAMP = Path(".snakemake/tksdl/changed")
_DATASET = re.compile(r"\{dataset[^}]*\}")  # the wildcard, with its constraint
Wildcards = Mapping[str, str]


@contextmanager
def _plainly() -> Iterator[None]:
    """Snakemake would wrap the message in a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(str(error))


class Stages:
    """`STAGES.codes.reads("kernel")` is an input function for the rule `codes`, and so on."""

    def __init__(self, workflow: Any, config: dict[str, Any], rules: Any, checkpoints: Any) -> None:
        self.workflow, self.rules, self.checkpoints = workflow, rules, checkpoints
        self.started, self.rule_digest = time.time(), cache(self._rule_digest)
        self.is_due = cache(self._is_due)
        self.in_conda = "CONDA" in {m.name for m in workflow.deployment_settings.deployment_method}
        os.environ.update(TKSDL_PYTHON=sys.executable, TKSDL_JOB=job.__file__)
        if self.in_conda or not workflow.is_main_process:
            os.environ.pop(job.SERVER, None)  # A cluster job inherits the login node's.
        with _plainly():
            self.plan = Plan(Config.parse(given_to(workflow, config), "config"), self.rule_digest)

    def __getattr__(self, stage: str) -> Rule:
        if stage not in all_stages():
            raise AttributeError(f"No stage `{stage}` is declared in tksdl.pipeline.stages.")
        return Rule(self, stage)

    def _rule_digest(self, stage: str) -> str:
        rule = getattr(self.rules, stage).rule
        environment = self.in_conda and ENVIRONMENT.read_text(encoding="utf-8")
        return rule_digest([rule.shellcmd, dict(rule.params.items()), rule.params, environment])

    def named(self, step: Step, kind: str = "output", dataset: str | None = None) -> dict[str, str]:
        """An output's files, or its logs."""
        title = slug(step.row.dataset.name)
        files = getattr(getattr(self.rules, step.stage.name).rule, kind)
        named = dict(files.items()) or dict(enumerate(files))
        return {name: _DATASET.sub(dataset or title, str(file)) for name, file in named.items()}

    def outputs(self, steps: list[Step]) -> list[str]:
        return [file for step in steps for file in self.named(step).values()]

    def sizes(self, step: Step) -> Sizes:
        path = _account_of(step)
        return Sizes(step.all_settings, _read_account(path) if path.exists() else {})

    def files(self, step: Step, spans: Mapping[str, slice]) -> list[str]:
        """Those of a cached step that a job with these spans reads."""
        if not (cut := step.stage.cut):
            return [f"{step.folder}/{step.stage.name}.h5"]
        if not _account_of(step).exists():  # How many there are is known once it does.
            self.checkpoints.images.get(step=step.lineage["images"].name)
        names, axis = cut.names(self.sizes(step)), cut.wildcards[0]
        if wanted := [s for name, s in spans.items() if name.replace("columns", "rows") == axis]:
            names = [name for name in names if any(_overlap(span(name), s) for s in wanted)]
        return [f"{step.folder}/{name}.h5" for name in names]

    @property
    def is_executing(self) -> bool:
        workflow = self.workflow
        return bool(workflow.is_main_process and workflow.executor_plugin and not workflow.dryrun)

    @cached_property
    def ledger(self) -> ownership.Ledger:
        """A run that executes first makes sure that the folder is ours, and then takes it."""
        outputs, request = list(self.plan.outputs()), self.plan.folder / ownership.REQUEST
        asked = json.dumps(self.plan.whole.step("record").settings, indent=1) + "\n"
        globs = {
            name: getattr(step.stage, "private", False)
            for step in outputs
            for name in self.named(step, dataset="*").values()
        }
        if self.is_executing and ownership.LEDGER.exists():
            ownership.lock()
        ledger = ownership.Ledger(self.plan.folder, globs)
        if self.is_executing:
            files, logs = (
                [Path(file) for step in outputs for file in self.named(step, kind).values()]
                for kind in ("output", "log")
            )
            ledger.check(files, [*logs, request])
            ownership.lock()
            ledger.save(private=filter(globs.get, globs))
            ownership.write_if_changed(request, asked)
            CLAIMS.append(self)
        return ledger

    def is_current(self, step: Step, ledger: ownership.Ledger) -> bool:
        """Snakemake never finds a job out of date while it waits for a checkpoint. The record does
        not wait, so it is what starts the decoding of new data.
        """
        if step.stage.name == "record" and not all(_account_of(s).exists() for s in step.parents):
            return False
        made = all(ledger.key_of(Path(file)) == step.key for file in self.named(step).values())
        above = (parent for parent in step.parents if isinstance(parent.stage, Output))
        return made and all(self.is_current(parent, ledger) for parent in above)

    def _is_due(self, step: Step) -> bool:
        """Decided once, before any job runs."""
        return isinstance(step.stage, Output) and not self.is_current(step, self.ledger)

    def current_outputs(self) -> list[Path]:
        """Leaving out what an earlier config made."""
        ledger = ownership.Ledger(self.plan.folder, [])
        current = [step for step in self.plan.outputs() if self.is_current(step, ledger)]
        return list(map(Path, self.outputs(current)))

    def causes(self) -> str:
        """Why jobs failed: each distinct cause that this run logged, set off by blank lines."""
        folders = RESULTS, self.plan.folder
        logs = sorted({log for folder in folders for log in (folder / "logs").rglob("*.log")})
        causes = (_cause(log) for log in logs if log.stat().st_mtime >= self.started)
        return "".join(f"\n{cause}" for cause in dict.fromkeys(causes) if cause)

    def lock_if_any(self, _: Wildcards) -> list[str]:
        """For `prune`, which must not run beside another run."""
        with _plainly():
            if self.is_executing and CACHE.exists():
                ownership.lock()
        return []


class Rule:
    """Each function that it gives to Snakemake is a `partial`, whose arguments go into the key."""

    def __init__(self, stages: Stages, stage: str) -> None:
        self.stages, self.stage = stages, all_stages()[stage]

    def reads(self, parent: str, output: str | None = None) -> Any:
        """The files of a declared parent, or its one named output."""
        return partial(self._reads, parent, output)

    @property
    def changes(self) -> Any:
        """For an output: the run's record, and a fresh file if the output's key has changed."""
        return partial(self._changes)

    @property
    def needs(self) -> dict[str, Any]:
        """Memory and run time from the size of the data, doubled on each retry."""
        return {name: partial(self._need, name) for name in Needs._fields}

    @property
    def job(self) -> Any:
        """The command that calls the stage's function."""
        return partial(self._job)

    def step(self, wildcards: Wildcards) -> Step:
        plan = self.stages.plan
        with _plainly():
            if isinstance(self.stage, Output):
                row = plan.datasets[wildcards["dataset"]] if wildcards else plan.whole
                return row.step(self.stage.name)
            return plan.steps[wildcards["step"]]

    def _spans(self, wildcards: Wildcards) -> dict[str, slice]:
        names = self.stage.cut.wildcards if self.stage.cut else ()
        return {name: span(wildcards[name]) for name in names}

    def _reads(self, parent: str, output: str | None, wildcards: Wildcards) -> Any:
        with _plainly():
            declared = self.step(wildcards).inputs[parent]
            files: list[str] = []
            for step in declared if isinstance(declared, list) else [declared]:
                if isinstance(step.stage, Output):
                    named = self.stages.named(step)
                    files += [named[output]] if output else named.values()
                elif output == "account":
                    files.append(str(_account_of(step)))
                else:
                    files += self.stages.files(step, self._spans(wildcards))
        is_one = isinstance(declared, Step) and not declared.stage.cut and len(files) == 1
        flagged = self._flagged(files, wildcards)
        return flagged[0] if is_one else flagged

    def _flagged(self, files: list[str], wildcards: Wildcards) -> list[Any]:
        from snakemake.io import ancient

        with _plainly():
            if self.stages.is_due(self.step(wildcards)):
                return files
        # What follows a forced job must be free to run again too.
        is_forcing = self.stages.workflow.dag_settings.forcerun
        return [file if is_forcing and file != str(_STAMP) else ancient(file) for file in files]

    def _changes(self, wildcards: Wildcards) -> list[Any]:
        stages, step = self.stages, self.step(wildcards)
        with _plainly():
            if stages.is_due(step) and stages.is_executing and not stages.in_conda:
                server.start()
            record = stages.plan.whole.step("record")
            files = [] if step is record else stages.outputs([record])
            return self._flagged([*files, str(_fresh_stamp())], wildcards)

    def _need(self, name: str, wildcards: Wildcards, attempt: int) -> int:
        step, found = self.step(wildcards), []
        is_output = isinstance(self.stage, Output)
        for own in self.stages.plan.whole.step("record").parents if is_output else [step]:
            sizes = self.stages.sizes(own)
            # Snakemake asks again once the data is decoded.
            needs = self.stage.needs if sizes.account else all_stages()["images"].needs
            found.append(getattr(needs(sizes, self._spans(wildcards)), name))
        return max(found) * 2 ** (attempt - 1)

    def _job(self, wildcards: Wildcards, input: Any, output: Any, resources: Any) -> str:
        step, stage = self.step(wildcards), self.stage
        work: dict[str, Any] = {
            "function": reference_to(stage.run),
            "inputs": {name: f for name, f in input.items() if not name.startswith("after_")},
            "outputs": dict(output.items()),
            "spans": {name: wildcards[name] for name in self._spans(wildcards)},
        }
        if isinstance(stage, Output):
            request = str(self.stages.plan.folder / ownership.REQUEST)
            work |= {"arguments": step.settings, "private": stage.private}
            work |= {"key": step.key, "request": request}
        else:
            work |= {"arguments": {"settings": step.all_settings}, "private": True}
        asked = f"{resources.mem_mb} MB and {resources.runtime} min"
        order = json.dumps({"stage": stage.name, "asked": asked, "work": work})
        # By variables, since the report shows this command and must not show the user's folders.
        python = "python" if self.stages.in_conda else '"$TKSDL_PYTHON"'
        return f'{python} -P "$TKSDL_JOB" <<<{shlex.quote(order)}'


def _cause(log: Path) -> str | None:
    text = log.read_text(encoding="utf-8", errors="replace")
    if text.rstrip().rpartition("\n")[2].startswith(job.DONE):
        return None
    _, failed, cause = text.rpartition(f"\n{job.FAILED}")
    return cause if failed else f"A job was stopped, or ran out of memory or time. See {log}.\n"


def _account_of(step: Step) -> Path:
    return step.lineage["images"].folder / "account.json"


@cache
def _read_account(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        sys.exit(f"{path} is damaged. Delete it and run again.")


def _overlap(first: slice, second: slice) -> bool:
    return first.start < second.stop and second.start < first.stop


@cache
def _fresh_stamp() -> Path:
    """Snakemake would ignore a newer file with the same content."""
    _STAMP.parent.mkdir(parents=True, exist_ok=True)
    _STAMP.write_text(str(time.time_ns()))
    return _STAMP
