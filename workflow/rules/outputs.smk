# The names of tables and figures, and what each figure shows.


def table(name):
    """A table that the report offers for download."""
    caption = f"../report/{Path(name).stem}_table.rst"
    return report(f"{OUT}/tables/{name}", caption, category="Tables", labels={"file": name})


def figure(name, folder="{dataset}", category="Figures"):
    """A figure's two files. The report shows the PNG."""
    stem = f"{OUT}/figures/{folder}/{name}"
    labels = {"of": folder, "figure": name}
    png = report(f"{stem}.png", f"../report/{name}.rst", category=category, labels=labels)
    return {"png": png, "pdf": f"{stem}.pdf"}


def poster_figures():
    names = "separation matrices random_plane eigenvectors projection ridge confusion".split()
    return {
        f"{name}_{suffix}": file
        for name in names
        for suffix, file in figure(name, "klda", "KLDA").items()
    }


def all_figures(names=None):
    return [
        f"{OUT}/figures/{dataset}/{name}.{suffix}"
        for dataset in PLAN.datasets
        for name in names or PLAN.figures(dataset)
        for suffix in ("png", "pdf")
    ]


def dataset_name(wildcards):
    return PLAN.datasets[wildcards.dataset].name


def pixels(wildcards):
    return files(PLAN.images[wildcards.dataset])[0]


def kernel_results(wildcards):
    return [r.describe() for r in PLAN.steps_of("kernel", dataset=wildcards.dataset).values()]


def leading_result(wildcards):
    return PLAN.leading_result(wildcards.dataset).describe()


def leading_settings(wildcards):
    return PLAN.leading_result(wildcards.dataset).step.all_settings


def leading_predictions(wildcards):
    return files(PLAN.leading_result(wildcards.dataset).step)
