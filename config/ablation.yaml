# `robust` without each of its parts. docs/results.md says where the data goes.
experiment: ablation
datasets:
  - orl
  - {path: data/CroppedYale, name: yaleb, crop: false, sample: 600}
  - {path: data/cmu, name: "CMU, whole frames", crop: false}
recipes:
  - robust
  - {base: robust, name: no detail view, views: [pixels]}
  - {base: robust, name: no pixels view, views: [detail]}
  - {base: robust, name: equal view weights, weight_power: 0}
  - {base: robust, name: no mirror images, mirror: false}
  - {base: robust, name: no zero-mean filters, zero_mean: false}
  - {base: robust, name: no repeated edges, border: zeros}
  - {base: robust, name: no local contrast, local_contrast: 0}
  - {base: robust, name: no means, with_mean: false}
  - {base: robust, name: the paper's regions, regions: [1x1, 1x2, 2x1]}
  - base: robust
    name: the paper's learner
    bandwidth_scale: 2
    n_atoms: null
    sparsity_scale: 0.1
    n_hidden: 1000
    elm_ridge: 0.1
methods: [tksdl]
train_sizes: [1, 2]
strangers: 0
