# Fifty of LFW's people, without and with a background of 108 others. benchmarks/subsets.py makes
# both folders.
experiment: lfw50
datasets:
  - {path: data/lfw50, name: LFW-50}
  - {path: data/lfw50, name: "LFW-50, with a background", background: data/lfw108}
recipes: [{name: paper, metrics: prmhd}, robust]
methods: [lbp, tksdl]
train_sizes: [1, 2, 5]
splits: 10
seed: 2027 # No setting was chosen on these splits.
strangers: 0
