import json
import re
import tomllib

import pytest
import yaml
from support import ROOT, code_blocks

from tksdl.geometry.fusion import FUSIONS
from tksdl.geometry.metrics import METRICS
from tksdl.settings.config import Config
from tksdl.settings.metrics import BUILT_IN_METRICS
from tksdl.settings.recipes import Recipe
from tksdl.settings.reference import with_keys


def parse(text):
    return Config.parse(yaml.safe_load(text), "config")


def ready(name):
    return parse((ROOT / "config" / name).read_text(encoding="utf-8"))


def test_the_default_file_spells_out_the_models_defaults():
    assert ready("config.yaml") == Config()


def test_the_key_reference_is_current():
    readme = (ROOT / "config/README.md").read_text(encoding="utf-8")
    assert readme == with_keys(readme), "Run `make format`."
    assert parse(code_blocks("config/README.md", "yaml")[0]).recipes[1].n_atoms == 60


def test_table_1_ships_as_a_config():
    (recipe,) = ready("table1.yaml").recipes
    gammas = [
        recipe.kernel(metric)["bandwidth"] for metric in ("airm", "lerm", "chol", "prmhd", "frob")
    ]
    assert (gammas, recipe.n_atoms, recipe.n_hidden) == ([490, 8000, 410, 2000, 20000], 120, 1000)


def test_settings_name_what_the_numeric_code_offers():
    assert list(METRICS) == BUILT_IN_METRICS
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
        ("splits: 0", "config.splits: Input should be greater than or equal to 1 (got 0)."),
        ("splits: yes", "config.splits: Input should be a number"),
        ("metrics: [aim]", "Did you mean `airm`?"),
        ("methods: [tksld]", "Did you mean `tksdl`?"),
        ("methods: []", "at least 1 item"),
        ("recipes: [papre]", "Did you mean `paper`?"),
        ("recipes: [paper, {n_atoms: 9}]", "`paper` is listed twice"),
        ("recipes: [{bandwidth: .nan}]", "finite number"),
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


def test_the_lock_pins_every_dependency_by_hash():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["dev"]
    lock = (ROOT / "envs/requirements.lock").read_text()
    pinned = re.findall(r"^([\w-]+)==.*\\\n +--hash=sha256:", lock, re.MULTILINE)
    assert {re.match(r"[\w-]+", line)[0] for line in wanted} <= set(pinned)
    assert "://" not in lock


def test_the_conda_environment_lists_the_packages_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((ROOT / "envs/environment.yaml").read_text())
    *from_conda, from_pip = environment["dependencies"]
    renamed = [line.replace(" ", "").replace("_", "-").replace("-base", "") for line in from_conda]
    expected = [f"python{project['requires-python']}", "pip", *project["dependencies"]]
    assert sorted(renamed + from_pip["pip"]) == sorted(expected)
    assert environment["channels"] == ["conda-forge"]
