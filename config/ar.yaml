# The paper's Table 4. Set `path`, or pass --data. Cropped BMPs stay as they are; raw photos are
# cropped to the face.
experiment: ar
datasets:
  - {path: data/ar, name: ar, reproduces: table4, subset: ar, size: [110, 80]}
recipes:
  - {name: paper, reproduces: table4, kernel_size: 26, n_atoms: 300, n_hidden: 700}
