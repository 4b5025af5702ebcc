# The paper's Table 3 and Figure 1. Set `path`, or pass --data. Faces are aligned by the set's eye
# positions, and by detection where those are missing. `only: LIST` replaces the subset rule.
experiment: feret
datasets:
  - {path: data/feret, name: feret, reproduces: table3, subset: feret, crop: true, size: [112, 92]}
recipes:
  - {name: paper, reproduces: table3, kernel_size: [25, 24], n_atoms: 846, n_hidden: 2000}
