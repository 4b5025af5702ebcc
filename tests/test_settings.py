import json
import re
import tempfile
import tomllib
from pathlib import Path

import pytest
import yaml
from support import ROOT, code_blocks

from tksdl.geometry.fusion import FUSIONS
from tksdl.geometry.metrics import METRICS
from tksdl.pipeline.plan import Plan
from tksdl.settings.config import Config
from tksdl.settings.metrics import METRICS as METRIC_ROWS
from tksdl.settings.recipes import Recipe
from tksdl.settings.reference import SCHEMA, schema, with_keys
from tksdl.settings.typed import read_settings


def parse(text):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "mine.yaml")).write_text(text, encoding="utf-8")
        return Config.parse(read_settings([file]), "config")


def ready(name):
    return parse((ROOT / "config" / name).read_text(encoding="utf-8"))


def test_the_default_file_spells_out_the_models_defaults():
    assert ready("config.yaml") == Config()


def test_the_key_reference_is_current():
    readme = (ROOT / "config/README.md").read_text(encoding="utf-8")
    assert readme == with_keys(readme), "Run `make format`."
    assert (ROOT / SCHEMA).read_text(encoding="utf-8") == schema(), "Run `make format`."
    assert parse(code_blocks("config/README.md", "yaml")[0]).recipes[1].n_atoms == 60


def test_table_1_ships_as_a_config():
    (recipe,) = ready("table1.yaml").recipes
    gammas = [
        recipe.kernel(metric)["bandwidth"] for metric in ("airm", "lerm", "chol", "prmhd", "frob")
    ]
    assert (gammas, recipe.n_atoms, recipe.n_hidden) == ([490, 8000, 410, 2000, 20000], 120, 1000)


def test_settings_name_what_the_numeric_code_offers():
    assert {name: metric.of_vectors for name, metric in METRICS.items()} == {
        name: row.compares == "features" for name, row in METRIC_ROWS.items()
    }
    assert [Recipe(fusion=name).fusion for name in FUSIONS] == list(FUSIONS)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Splits: '3'", "splits: 3"),
        ("{metrics: AIRM, methods: TKSDL}", "{metrics: [airm], methods: [tksdl]}"),
        ("{datasets: ORL, recipes: [Paper]}", "{datasets: [orl], recipes: [paper]}"),
        ("train_sizes: [2, 1]", "train_sizes: [1, 2]"),
        (
            "recipes: {Sparsity: 1e-3, regions: 2 X 1}",
            "recipes: [{sparsity: 0.001, regions: [2x1]}]",
        ),
        (
            "recipes: {kernel_size: 9, bandwidth: {AIRM: 5}}",
            "recipes: {kernel_size: [9, 9], bandwidth: {airm: 5}}",
        ),
    ],
)
def test_a_config_as_people_type_it_equals_a_clean_one(typed, clean):
    assert parse(typed) == parse(clean)


def test_a_resolved_config_reads_back_as_itself():
    config = parse("{recipes: [paper, {name: b, bandwidth: 4}], sweeps: {n_atoms: [3]}}")
    assert Config.parse(json.loads(config.model_dump_json()), "config") == config


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("split: 3", "config: `split` is not a key. Did you mean `splits`?"),
        (
            "recipes: [{n_atom: 3}]",
            "config.recipes[0]: `n_atom` is not a key. Did you mean `n_atoms`?",
        ),
        ("n_hidden: 3", "`n_hidden` belongs in a recipe"),
        ("splits: 0", "config.splits: Input should be greater than or equal to 1 (got '0')."),
        ("splits: yes", "config.splits: Input should be a valid integer"),
        ("metrics: [aim]", "Did you mean `airm`?"),
        ("methods: [tksld]", "Did you mean `tksdl`?"),
        ("methods: []", "at least 1 item"),
        ("recipes: [papre]", "Did you mean `paper`?"),
        ("recipes: [paper, {name: Paper, n_atoms: 9}]", "`paper` is listed twice"),
        ("splits: 1\nseed: 2\nsplits: 3", "`splits` is set a second time in line 3"),
        ("splits: [1", "mine.yaml cannot be read"),
        ("- splits", "holds no settings"),
        ("methods: [{name: src, params: {alpah: 1}}]", "`src` refuses its `params`"),
        ("methods: [{name: klda, params: {alpha: -1}}]", "alpha is -1"),
        ("methods: [{name: m, estimator: sklearn.svm:SVC, input: codes, params: {C: x}}]", "'C'"),
        ("recipes: {descriptor: statistics:mean, params: {axis: 1}}", "cannot be called with"),
        ("recipes: {params: {size: 1}}", "are for a `descriptor`"),
        ("datasets: {path: x, protocol: {folds: 2, leave_out: a}}", "Give one of"),
        ("datasets: {path: x, protocol: {pairs: y}, by: z}", "which pairs do not have"),
        ("degradations: {occlusion: 30}", "less than 1"),
        ("recipes: [{bandwidth: nan}]", "finite number"),
        ("recipes: [{bandwidth: {aim: 3}}]", "`bandwidth` names `aim`"),
        ("recipes: [{regions: [left]}]", "list of grids"),
        ("experiment: cache", "Rename the experiment"),
        ("sweeps: {}", "List values"),
        ("metrics: [{name: m, distance: 'none.py:f'}]", "none.py could not be loaded"),
        ("metrics: [{name: airm, embedding: 'numpy:sqrt'}]", "new name"),
        ("methods: [{name: src, estimator: 'sklearn.svm:SVC'}]", "built-in method"),
        (
            "methods: [{name: m, estimator: 'sklearn.svm:Svc', input: codes}]",
            "no function or class",
        ),
        (
            "methods: [{name: m, estimator: 'sklearn.svm:SVC', input: codes, params: {c: 1}}]",
            "refuses",
        ),
    ],
)
def test_a_fault_is_named_in_one_line(text, message):
    with pytest.raises(ValueError, match=re.escape(message)) as caught:
        parse(text)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["splits=2", "seed=3", "Splits=4"], "{splits: 4, seed: 3}"),
        (["metrics=[airm]", "metrics=null"], "{}"),
        (["datasets=2024_01"], "datasets: '2024_01'"),
        (["datasets=[010, 1e3, no, 12:30]"], "datasets: ['010', '1e3', 'no', '12:30']"),
        (["experiment=a #1: b"], "experiment: 'a #1: b'"),
        (["klda:pooling=std", "klda.age_groups=[9]"], "klda: {pooling: std, age_groups: 9}"),
    ],
)
def test_entries_arrive_as_typed(entries, expected):
    assert Config.parse(read_settings([], entries), "config") == Config.parse(
        yaml.safe_load(expected), ""
    )


def test_params_are_numbers_unless_they_are_quoted():
    typed = "methods={params: {a: 1e-3, b: '1e-3', c: 010, d: [2, True, None], C: 1.}}"
    params = read_settings([], [typed])["methods"]["params"]
    assert repr(params) == repr(
        {"a": 0.001, "b": "1e-3", "c": "010", "d": [2, True, None], "C": 1.0}
    )


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("{}", {"table2"}),
        ("recipes: [{n_hidden: 3}]", {None}),
        ("recipes: [{name: paper, n_hidden: 3}]", {None}),
        ("datasets: {path: orl, size: [20, 20]}", {None}),
        ("methods: [{name: src, params: {alpha: 1}}]", {None}),
        ("datasets: ar", {None}),
        ("datasets: ORL", {None}),
        ("datasets: {path: ar, reproduces: table4}", {None}),
        ("{datasets: {path: ar, reproduces: table4}, recipes: {reproduces: table4}}", {"table4"}),
    ],
)
def test_a_row_reproduces_the_paper_only_where_its_config_says_so(
    tmp_path, monkeypatch, text, claims
):
    monkeypatch.chdir(tmp_path)
    for folder in ("ar", "ORL"):
        (tmp_path / folder).mkdir()
    given = {"recipes": "paper", "methods": "tksdl"} | yaml.safe_load(text)
    assert {row.reproduces for row in Plan(Config.parse(given, ""), str).results} == claims


def test_the_locks_pin_every_dependency_by_hash_and_a_run_needs_no_test_tool():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed, tools = (
        {re.match(r"[\w-]+", line)[0] for line in lines}
        for lines in (project["dependencies"], project["optional-dependencies"]["dev"])
    )
    locks = [(ROOT / f"envs/requirements{kind}.lock").read_text() for kind in ("", "-dev")]
    run, dev = (set(re.findall(r"^([\w-]+)==(\S+).*\\\n +--hash=", lock, re.M)) for lock in locks)
    assert needed <= dict(run).keys() - tools
    assert tools.isdisjoint(dict(run))
    assert tools <= dict(dev).keys()
    assert run <= dev
    assert "://" not in "".join(locks)


def test_the_conda_environment_lists_the_packages_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((ROOT / "envs/environment.yaml").read_text())
    *from_conda, from_pip = environment["dependencies"]
    renamed = [line.replace(" ", "").replace("_", "-").replace("-base", "") for line in from_conda]
    expected = [f"python{project['requires-python']}", "pip", *project["dependencies"]]
    assert sorted(renamed + from_pip["pip"]) == sorted(expected)
    assert environment["channels"] == ["conda-forge"]
