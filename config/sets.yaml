# Both recipes beside the classic baselines, on random splits of public sets. docs/results.md
# says where the data goes.
experiment: sets
datasets:
  - orl
  - {path: data/CroppedYale, name: yaleb, crop: false}
  - {path: data/cmu, name: "CMU, whole frames", crop: false}
  - {path: data/cmu, name: "CMU, frontal, cropped", pattern: "**/{person:word}_straight_*", crop: true}
  - {path: data/caltech, name: Caltech}
recipes: [{name: paper, metrics: prmhd}, robust]
methods: [eigenfaces, fisherfaces, lbp, tksdl]
train_sizes: [1, 2, 3, 5]
splits: 20
seed: 2027 # No setting was chosen on these splits.
